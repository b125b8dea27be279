"""Commands that connect Sitemap Lens to a browser or a shell."""

from contextlib import ExitStack
from pathlib import Path

import click

from ..base.errors import SitemapError
from ..base.version import VERSION

_PROFILE = click.option(
    "--user-data-dir", type=click.Path(file_okay=False, path_type=Path), help="A browser profile of its own."
)
_ID = click.option("--extension-id", metavar="ID", help="The extension's id, if it is not this copy's.")


def _register(user_data_dir: Path | None, extension_id: str | None) -> list[str]:
    from ..install.doctor import fault_in
    from ..install.places import places
    from ..install.register import register

    chosen = places(user_data_dir)
    for place in chosen:
        register(place, extension_id)
    for place in chosen:
        if fault := fault_in(place, extension_id):
            raise SitemapError(f"{place.browser}: {fault}")
    return [place.browser for place in chosen]


def _warnings() -> list[str]:
    from ..install.browsers import CONFINED, installed, is_confined, what_to_install

    found = installed()
    warnings = [f"{browser} {CONFINED}." for browser in found if is_confined(browser)]
    if len(warnings) == len(found):
        warnings.append(f"No browser that can start the host was found. {what_to_install()}.")
    return warnings


@click.command("open")
@click.argument("url", required=False)
@_PROFILE
@click.option("--browser", metavar="PROGRAM", help="The browser to start.")
@click.option("--browser-arg", "arguments", multiple=True, metavar="FLAG", help="Pass this to the browser.")
def open_browser(
    url: str | None, user_data_dir: Path | None, browser: str | None, arguments: tuple[str, ...]
) -> None:
    """Open a browser with the extension on URL, or on a demo site."""
    from ..base.folders import data_folder
    from ..demo.server import demo_site
    from ..install.browsers import find_browser
    from ..install.launch import run_browser
    from ..loading.source import from_address

    if url and "://" not in url.partition("?")[0]:
        url = from_address(url).url
    elif url:
        from_address(url)
    program, profile = find_browser(browser), (user_data_dir or data_folder() / "profile").resolve()
    _register(profile, None)
    with ExitStack() as stack:
        url = url or stack.enter_context(demo_site())
        click.echo(f"Opening {url} in {program}. Close the browser or press Ctrl-C to stop.")
        run_browser(program, profile, url, arguments)


@click.command()
@_PROFILE
@_ID
def install(user_data_dir: Path | None, extension_id: str | None) -> None:
    """Register the host for Chrome, Chromium, Edge and Brave."""
    from ..base.extension import extension_folder

    click.echo(f"Registered the host for {', '.join(_register(user_data_dir, extension_id))}.")
    click.echo("The host started and answered the handshake.")
    for warning in _warnings():
        click.echo(f"Warning: {warning}")
    click.echo("\nNow open chrome://extensions, turn on Developer mode, press “Load unpacked” and choose:")
    click.echo(f"  {extension_folder()}")


@click.command()
@_PROFILE
def uninstall(user_data_dir: Path | None) -> None:
    """Remove the host's registration."""
    from ..base.extension import remove_copy
    from ..install.places import places
    from ..install.register import is_registered, unregister

    registered = [place.browser for place in places(user_data_dir) if is_registered(place)]
    for place in places(user_data_dir):
        unregister(place)
    if not user_data_dir:
        remove_copy()
    click.echo(
        f"Removed the host from {', '.join(registered)}." if registered else "The host was not registered."
    )
    click.echo("The extension itself is removed on chrome://extensions.")


@click.command()
@_PROFILE
@_ID
def doctor(user_data_dir: Path | None, extension_id: str | None) -> int:
    """Say what is wrong with the set-up, and how to mend it."""
    from ..base.extension import extension_folder, reserved_names
    from ..install.doctor import fault_in
    from ..install.places import places

    fix = "sitemap-lens install" + (f' --user-data-dir "{user_data_dir}"' if user_data_dir else "")
    fix += f" --extension-id {extension_id}" if extension_id else ""
    click.echo(f"Sitemap Lens {VERSION}, with the extension in {extension_folder()}")
    faults = {place.browser: fault_in(place, extension_id) for place in places(user_data_dir)}
    for browser, fault in faults.items():
        click.echo(
            f"Problem, {browser}: {fault}" if fault else f"OK, {browser}: the host answers the handshake."
        )
    if any(faults.values()):
        click.echo(f"Fix: {fix}")
    for name in reserved_names():
        click.echo(f"Problem: “Load unpacked” refuses a folder that holds {name}. Fix: delete it.")
    for warning in _warnings():
        click.echo(f"Warning: {warning}")
    return int(any(faults.values()) or bool(reserved_names()))


@click.command()
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
@click.pass_context
def completion(context: click.Context, shell: str) -> int:
    """Print the script that completes commands and options in a shell."""
    from click.shell_completion import shell_complete

    root = context.find_root().command
    return shell_complete(root, {}, "sitemap-lens", "_SITEMAP_LENS_COMPLETE", f"{shell}_source")
