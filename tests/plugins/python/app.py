"""The app that the tested projects test. It has no SDK, so that each of their runs starts quickly."""

import json
import os
from urllib.error import HTTPError
from urllib.request import ProxyHandler, Request, build_opener


class Client:
    """Like an SDK's client, it reads its base URL once, when it is made."""

    def __init__(self):
        self.url = os.environ["OPENAI_BASE_URL"] + "/chat/completions"

    def ask(self, question):
        """The answer, or the status of a failure. An app that swallows errors hides them from its tests."""
        body = {"model": "gpt-5-mini", "messages": [{"role": "user", "content": question}]}
        request = Request(self.url, json.dumps(body).encode(), {"content-type": "application/json"})
        try:
            with build_opener(ProxyHandler({})).open(request) as response:
                return json.load(response)["choices"][0]["message"]["content"]
        except HTTPError as error:
            return error.code


def ask(question):
    return Client().ask(question)
