"""The types of wireproof's pytest fixtures. pytest finds the fixtures themselves in `wireproof.plugin`."""

from .client import Wireproof, WireproofError
from .shapes import Call, ErrorReply, Message, Reply, Request, ToolCall, Usage, When

__all__ = [
    "Call",
    "ErrorReply",
    "Message",
    "Reply",
    "Request",
    "ToolCall",
    "Usage",
    "When",
    "Wireproof",
    "WireproofError",
]
