"""Snapshots, and comparing two sources."""

from contextlib import ExitStack
from dataclasses import replace

from ...loading.report import require_something
from ...loading.session import Session
from ...loading.source import SNAPSHOT_SUFFIX
from ...snapshot import restore
from ..host import Call, Host, handler
from ..replies import Compared, Count, Saved, SnapshotList
from ..requests import Compare, SaveSnapshot, Snapshots, Which


@handler()
def snapshot(host: Host, request: SaveSnapshot, call: Call) -> Saved:
    from ...snapshot.folder import save

    def tell(done: int, total: int) -> None:
        if done % (total // 100 + 1) == 0:
            call.progress(Count(done=done, total=total))

    path = save(host.session, call.cancel, name=request.name, progress=tell)
    return Saved(name=path.name.removesuffix(SNAPSHOT_SUFFIX))


@handler()
def snapshots(host: Host, request: Snapshots, call: Call) -> SnapshotList:
    from ...snapshot import folder as saved

    if request.action == "rename":
        saved.rename(request.name, request.new_name)
    elif request.action == "delete":
        saved.delete(request.name)
    return SnapshotList(rows=saved.snapshots())


@handler()
def compare(host: Host, request: Compare, call: Call) -> Compared:
    from ...compare import changes
    from ...compare.hosts import HostMap, parse_pairs

    hosts, own = HostMap(parse_pairs(request.map_hosts)), host.session

    def side(which: Which | None, stack: ExitStack) -> Session:
        if which is None:
            return own
        session = host.new_session(which, request.relay, browsing=False)
        stack.callback(session.close)
        for allowed in own.fetcher.site.allowed:
            session.fetcher.site.allow(allowed)
        session.open(call.cancel, restore)

        def tell() -> None:
            states = [file.state for file in session.registry.files]
            call.progress(Count(done=sum(s not in ("waiting", "loading") for s in states), total=len(states)))

        session.load(call.cancel, progress=tell)
        call.cancel.check()
        require_something(session, own=False)
        return session

    with ExitStack() as stack:
        old, new = side(request.old, stack), side(request.new, stack)
        found = changes.compare(old, new, own.database, hosts, call.cancel, strict=request.strict)
    host.comparison = found
    return Compared(
        old=replace(found.old, files=[]),
        new=replace(found.new, files=[]),
        counts=found.counts,
        compared=found.compared,
        hosts=found.hosts,
    )
