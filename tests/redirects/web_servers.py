"""Real nginx and Apache on loopback, each with a configuration and a folder of its own."""

import http.client
import os
import socket
import subprocess
import tempfile
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

from environment import web_server
from support import wait_for

KINDS = ("nginx", "apache", "htaccess")
_NGINX = """
daemon off; master_process off; pid {folder}/pid; error_log {folder}/errors; events {{}}
http {{
    access_log off; default_type text/html;
    client_body_temp_path {folder}; proxy_temp_path {folder}; fastcgi_temp_path {folder};
    uwsgi_temp_path {folder}; scgi_temp_path {folder};
    server {{ listen 127.0.0.1:{port}; root {folder}/site; include {folder}/rules; }}
}}
"""
_APACHE = """
LoadModule mpm_event_module /usr/lib/apache2/modules/mod_mpm_event.so
LoadModule authz_core_module /usr/lib/apache2/modules/mod_authz_core.so
LoadModule dir_module /usr/lib/apache2/modules/mod_dir.so
LoadModule rewrite_module /usr/lib/apache2/modules/mod_rewrite.so
ServerName localhost
Listen 127.0.0.1:{port}
PidFile {folder}/pid
ErrorLog {folder}/errors
StartServers 1
{user}
<VirtualHost *:{port}>
    DocumentRoot {folder}/site
    AllowEncodedSlashes NoDecode
    IncludeOptional {folder}/rule[s]
    <Directory {folder}/site>
        AllowOverride FileInfo
    </Directory>
</VirtualHost>
"""


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def target_of(kind):
    return "nginx" if kind == "nginx" else "apache"


class Running:
    def __init__(self, port):
        self.port, self.origin = port, f"http://127.0.0.1:{port}"

    def get(self, request, host=None):
        """The status, and where it redirects to. The request is sent exactly as given."""
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=30)
        try:
            connection.request("GET", request, headers={"Host": host} if host else {})
            reply = connection.getresponse()
            return reply.status, reply.getheader("location", "").removeprefix(self.origin)
        finally:
            connection.close()


@contextmanager
def serving(kind, rules, pages=(), port=None):
    program = web_server("nginx" if kind == "nginx" else "apache2")
    if not program:
        pytest.skip(f"{target_of(kind)} is not installed; scripts/check.py installs it where there is apt")
    port = port or free_port()
    # Apache will not work as root, and its user cannot enter pytest's folders.
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        folder.chmod(0o755)
        (folder / "site").mkdir()
        for page in pages:
            (folder / "site" / page).parent.mkdir(parents=True, exist_ok=True)
            (folder / "site" / page).write_text("<!doctype html><title>Page</title>")
        (folder / ("site/.htaccess" if kind == "htaccess" else "rules")).write_text(rules)
        user = "User #65534\nGroup #65534" if os.geteuid() == 0 else ""
        template = _NGINX if kind == "nginx" else _APACHE
        (folder / "conf").write_text(template.format(folder=folder, port=port, user=user))
        options = ["-e", "stderr", "-p", folder, "-c"] if kind == "nginx" else ["-X", "-d", folder, "-f"]
        with subprocess.Popen([program, *options, folder / "conf"], stderr=subprocess.PIPE) as process:

            def listening():
                assert process.poll() is None, process.stderr.read().decode()
                with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
                    return True

            try:
                wait_for(listening)
                yield Running(port)
            finally:
                process.kill()
