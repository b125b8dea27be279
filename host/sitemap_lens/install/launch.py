"""Starts a browser with the extension, on a profile of its own."""

import json
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, Any

from ..base.errors import SitemapError
from ..base.extension import extension_folder


def _is_branded_chrome(browser: Path) -> bool:
    """Since version 137 it ignores --load-extension."""
    return bool(re.search(r"google[-/\\ ]chrome(?! for testing)", str(browser), re.I))


def run_browser(browser: Path, profile: Path, url: str, arguments: Sequence[str] = ()) -> None:
    """Returns when the browser is closed."""
    command = [
        str(browser),
        f"--user-data-dir={profile}",
        "--no-first-run",
        "--no-default-browser-check",
        *arguments,
    ]
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        command.append("--no-sandbox")
    if sys.platform == "win32":
        # From an administrator's terminal, Chrome and Edge would otherwise end and start anew.
        command += ["--do-not-de-elevate", "--edge-skip-compat-layer-relaunch"]
    with tempfile.TemporaryFile() as log, ExitStack() as stack:
        if _is_branded_chrome(browser):
            process = stack.enter_context(_through_pipe(command, url, log))
        else:
            process = subprocess.Popen(
                [*command, f"--load-extension={extension_folder()}", url], stdout=log, stderr=log
            )
        stack.callback(_stop, process)
        if process.wait() != 0:
            log.seek(0)
            said = log.read()[-2000:].decode(errors="replace").strip()
            if re.search(r"X server|DISPLAY|platform failed", said):
                raise SitemapError(
                    "The browser needs a display, and there is none. `sitemap-lens urls` needs none."
                )
            raise SitemapError(f"The browser stopped with an error: {said.rpartition(chr(10))[2]}")


def _stop(process: "subprocess.Popen[bytes]") -> None:
    process.terminate()
    try:
        process.wait(10)
    except subprocess.TimeoutExpired:
        process.kill()


@contextmanager
def _through_pipe(command: list[str], url: str, log: IO[bytes]) -> Iterator["subprocess.Popen[bytes]"]:
    """Load the extension over the DevTools pipe. It stays loaded while the pipe is open."""
    (their_input, our_output), (our_input, their_output) = os.pipe(), os.pipe()
    command = [
        *command,
        "--remote-debugging-pipe",
        "--enable-unsafe-extension-debugging",
        "--no-startup-window",
    ]
    if sys.platform == "win32":
        import msvcrt

        handles = [msvcrt.get_osfhandle(end) for end in (their_input, their_output)]
        for handle in handles:
            os.set_handle_inheritable(handle, True)
        command.append(f"--remote-debugging-io-pipes={handles[0]},{handles[1]}")
        process = subprocess.Popen(command, close_fds=False, stdout=log, stderr=log)
    else:
        # Chrome reads descriptor 3 and writes to 4.
        moved = ["/bin/sh", "-c", 'exec "$@" 3<&0 4>&1 0</dev/null 1>&2', "sh", *command]
        process = subprocess.Popen(moved, stdin=their_input, stdout=their_output, stderr=log)
    os.close(their_input)
    os.close(their_output)
    with open(our_output, "wb", buffering=0) as output, open(our_input, "rb") as replies:

        def call(number: int, method: str, **parameters: object) -> dict[str, Any]:
            try:
                output.write(
                    json.dumps({"id": number, "method": method, "params": parameters}).encode() + b"\0"
                )
            except OSError:  # a closed pipe, which Windows reports as EINVAL
                return {}
            while message := b"".join(iter(lambda: replies.read(1).strip(b"\0"), b"")):
                if (reply := json.loads(message)).get("id") == number:
                    return dict(reply)
            return {}

        if error := call(1, "Extensions.loadUnpacked", path=str(extension_folder())).get("error"):
            _stop(process)
            raise SitemapError(
                f"Chrome did not load the extension ({error.get('message')}). "
                "Run `sitemap-lens install`, which says how to load it by hand."
            )
        call(2, "Target.createTarget", url=url, newWindow=True)
        yield process
