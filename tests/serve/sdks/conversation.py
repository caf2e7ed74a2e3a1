"""Holds a two-turn streamed conversation, and prints each turn's text and a hash of its bytes."""

import hashlib
import json

from openai import OpenAI
from openai.types.chat import ChatCompletionMessageParam

client = OpenAI(max_retries=0)
messages: list[ChatCompletionMessageParam] = []
for prompt in ["Name a colour.", "Name another."]:
    messages.append({"role": "user", "content": prompt})
    raw = client.chat.completions.with_raw_response.create(
        model="smol", messages=messages, max_tokens=16, stream=True, stream_options={"include_usage": True}
    )
    body = raw.http_response.read()
    chunks = list(raw.parse())
    pieces = [choice.delta.content for chunk in chunks for choice in chunk.choices if choice.delta.content]
    if len(pieces) < 2 or chunks[-1].usage is None:
        raise SystemExit(f"not a stream of pieces that ends with usage: {body!r}")
    messages.append({"role": "assistant", "content": "".join(pieces)})
    print(json.dumps({"pieces": pieces, "bytes": len(body), "sha256": hashlib.sha256(body).hexdigest()}))
