"""Requests about the conversation itself."""

from typing import Literal

from ...base.version import VERSION
from .. import PROTOCOL
from ..host import Call, Host, handler
from ..protocol import Done, Number, Reply, Request
from ..relay import Relay
from . import REQUESTS


class Hello(Request):
    type: Literal["hello"]
    protocol: int | None = None


class Greeting(Reply):
    protocol: int
    version: str
    capabilities: list[str]


class CancelRequest(Request):
    type: Literal["cancel"]
    target: Number


class Ack(Request):
    type: Literal["ack"]
    target: Number


class Relayed(Reply):
    wanted: bool  # false: stop fetching


@handler(inline=True)
def hello(host: Host, request: Hello, call: Call) -> Greeting:
    return Greeting(protocol=PROTOCOL, version=VERSION, capabilities=list(REQUESTS))


@handler(inline=True)
def cancel(host: Host, request: CancelRequest, call: Call) -> Done:
    if target := host.calls.get(request.target):
        target.cancel.request()
    return Done()


@handler(inline=True)
def ack(host: Host, request: Ack, call: Call) -> Done:
    if target := host.calls.get(request.target):
        target.credit.release()
    return Done()


@handler(inline=True)
def relay(host: Host, request: Relay, call: Call) -> Relayed:
    return Relayed(wanted=host.relay.deliver(request))
