"""A program written against a release keeps working: all that it saw is still there."""

import json
import re
from pathlib import Path

import pytest

import observing

RELEASES = [path.parent for path in Path(__file__).parent.glob("*/names.json")]
# Advice to people, which each way in words for itself. That there is some must stay.
WORDING = re.compile(r"\.(reason|message|hint|fix|remark)$")
# Wrong results that were corrected.
CORRECTED = {
    ".Audit.export.defaults.format",  # a file named .csv got JSON
}

pytestmark = pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)


def recorded(release, name):
    return json.loads((release / f"{name}.json").read_bytes())


def losses(then, now, place=""):
    if place in CORRECTED:
        return
    if isinstance(then, dict) and isinstance(now, dict):
        for key, value in then.items():
            yield from losses(value, now.get(key, "nothing"), f"{place}.{key}")
    elif isinstance(then, list) and isinstance(now, list) and len(then) == len(now):
        for at, pair in enumerate(zip(then, now, strict=True)):
            yield from losses(*pair, f"{place}[{at}]")
    elif then != now and not (WORDING.search(place) and then and isinstance(now, str) and now != "nothing"):
        yield f"{place}: {then!r} became {now!r}"


def test_public_names_and_signatures(release):
    assert list(losses(recorded(release, "names"), observing.names())) == []


def test_commands_and_options(release):
    assert list(losses(recorded(release, "options"), observing.options())) == []


def test_the_bytes_of_each_export_from_its_snapshot(release, tmp_path):
    now = observing.outputs(release / "snapshot.sitemaplens", tmp_path)
    then = recorded(release, "outputs")
    for line in ("urls S --format xml", "urls - --format xml"):
        # Corrected: a valid sitemap has its letters percent-encoded.
        then[line][1] = then[line][1].replace("é", "%C3%A9")
    assert list(losses(then, now)) == []


def test_what_the_library_returns(release, site):
    assert list(losses(recorded(release, "library"), observing.library(site))) == []


@pytest.mark.usefixtures("saved")
def test_a_conversation_on_the_native_port(release, site):
    assert list(losses(recorded(release, "conversation"), observing.conversation(site))) == []
