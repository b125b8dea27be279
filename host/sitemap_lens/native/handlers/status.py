"""The status check."""

from typing import Annotated, Literal

from pydantic import Field

from ...base.results import StatusSummary
from ..host import Call, Host, handler
from ..protocol import Number, Reply, Request


class StatusRequest(Request):
    type: Literal["status"]
    view: Number
    limit: Annotated[int, Field(ge=1, le=100_000)]
    sample: bool = False


class Checked(Reply):
    summary: StatusSummary


@handler()
def status(host: Host, request: StatusRequest, call: Call) -> Checked:
    from ...service.status import check_status

    view = host.view(request.view)
    return Checked(
        summary=check_status(host.sitemap, view, request.limit, request.sample, call.count, call.cancel)
    )
