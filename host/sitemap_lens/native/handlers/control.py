"""Requests about the conversation itself."""

from ...base.version import VERSION
from .. import PROTOCOL
from ..host import HANDLERS, Call, Host, handler
from ..replies import Done, Greeting, Relayed
from ..requests import Ack, CancelRequest, Hello, Relay


@handler(inline=True)
def hello(host: Host, request: Hello, call: Call) -> Greeting:
    return Greeting(protocol=PROTOCOL, version=VERSION, capabilities=sorted(HANDLERS))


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
