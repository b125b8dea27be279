"""Saving, listing, renaming and deleting snapshots."""

from typing import Literal

from ...base.results import SavedSnapshot
from ..host import Call, Host, handler
from ..protocol import Reply, Request, Text


class SaveSnapshot(Request):
    type: Literal["snapshot"]
    name: Text | None = None


class Saved(Reply):
    name: str


@handler()
def snapshot(host: Host, request: SaveSnapshot, call: Call) -> Saved:
    return Saved(name=host.sitemap.snapshot(call.cancel, name=request.name, progress=call.count).stem)


class Snapshots(Request):
    type: Literal["snapshots"]
    action: Literal["list", "rename", "delete"] = "list"
    name: Text = ""
    new_name: Text = ""


class SnapshotList(Reply):
    rows: list[SavedSnapshot]


@handler()
def snapshots(host: Host, request: Snapshots, call: Call) -> SnapshotList:
    from ...snapshot import folder as saved

    if request.action == "rename":
        saved.rename(request.name, request.new_name)
    elif request.action == "delete":
        saved.delete(request.name)
    return SnapshotList(rows=saved.snapshots())
