"""The binary's signed requests, as a loopback server gets them, carry the signature that botocore makes for each."""

import json
import os
import tempfile
import threading
import unittest
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from unittest import mock

from support import ADAPTERS, Json, run, wireproof

ARN = "arn:aws:bedrock:eu-west-1:123456789012:application-inference-profile/a1b2.c-d:0"
KEY = {"AWS_ACCESS_KEY_ID": "the-id", "AWS_SECRET_ACCESS_KEY": "the/secret+key", "AWS_REGION": "eu-west-1"}
ANSWER = {"output": {"message": {"role": "assistant", "content": [{"text": "Hi"}]}}, "stopReason": "end_turn"}

# botocore is given no part of our signature but its time, and finds the host in the URL itself.
SIGN = """
import datetime, json, os, sys, urllib.parse
import botocore.auth, botocore.awsrequest, botocore.credentials

sent = json.loads(sys.argv[1])
time = datetime.datetime.strptime(sent["headers"]["x-amz-date"], "%Y%m%dT%H%M%SZ")
botocore.auth.get_current_datetime = lambda: time
added_later = ("authorization", "host", "content-length", "accept-encoding", "x-amz-date", "x-amz-security-token")
headers = {name: value for name, value in sent["headers"].items() if name not in added_later}
url, _, query = sent["url"].partition("?")
params = urllib.parse.parse_qsl(query, keep_blank_values=True)
request = botocore.awsrequest.AWSRequest("POST", url, headers, bytes.fromhex(sent["body"]), params)
key = botocore.credentials.EnvProvider().load()
botocore.auth.SigV4Auth(key, "bedrock", os.environ["AWS_REGION"]).add_auth(request)
print(request.headers["Authorization"])
"""


def sent_by_us(verb: str, model: str, prompt: str, base: str, options: str) -> Json:
    seen: Json = {}

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            seen["url"] = origin + self.path
            seen["headers"] = {name.lower(): value for name, value in self.headers.items()}
            seen["body"] = self.rfile.read(int(self.headers["content-length"])).hex()
            self.send_response(200)
            self.end_headers()
            self.wfile.write(json.dumps(ANSWER).encode())

        def log_message(self, *_: object) -> None:
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server, tempfile.TemporaryDirectory() as folder:
        origin, app = f"http://127.0.0.1:{server.server_port}", Path(folder)
        threading.Thread(target=server.handle_request, daemon=True).start()
        (app / "wireproof.toml").write_text(
            f'format = 2\n[connections.p]\npackage = "bedrock"\nhost = "{origin}{base}"\nretries = 0\n{options}\n'
            f'credential = {{ sigv4 = {{}} }}\n[ai]\nconnection = "p"\nmodels = {{ default = "{model}" }}\n',
            encoding="utf-8",
        )
        wireproof("package", "add", "bedrock", cwd=app)
        ran = wireproof("ai", verb, prompt, cwd=app)
    if not seen:
        raise AssertionError(f"no request came:\n{ran.stdout}{ran.stderr}")
    return seen


class Signatures(unittest.TestCase):
    def test_ours_equal_botocores(self) -> None:
        query = 'query = { z = "1", "a b" = "x y+z/~*ø", a = "", a-1 = "=&" }'
        headers = 'headers = { X-Amzn-Bedrock-Trace = "ENABLED", x-team = "two   words" }'
        for name, verb, model, prompt, base, options, session_token in [
            ("plain", "generate", "us.amazon.nova-pro-v1:0", "Hi", "", "", ""),
            ("an ARN", "generate", ARN, "Hi", "", "", ""),
            ("a stream", "stream", ARN, "Hi", "", "", ""),
            ("a query", "generate", "m", "Hi", "", query, ""),
            ("a session token", "generate", "m", "Hi", "", "", "Fw0G//a+b=="),
            ("a body outside ASCII", "generate", "m", "Tromsø 東京 🌍", "", "", ""),
            ("all at once", "generate", ARN, "Tromsø", "/a b//v1", f"{query}\n{headers}", "Fw0G//a+b=="),
        ]:
            with self.subTest(name), mock.patch.dict(os.environ, KEY, AWS_SESSION_TOKEN=session_token):
                os.environ.pop("AWS_SECURITY_TOKEN", None)
                sent = sent_by_us(verb, model, prompt, base, options)
                theirs = run(ADAPTERS / "boto3/.venv/bin/python", "-c", SIGN, json.dumps(sent))
                self.assertEqual(sent["headers"]["authorization"], theirs.stdout.strip(), theirs.stderr)
                self.assertEqual(sent["headers"].get("x-amz-security-token", ""), session_token)
                self.assertIn(prompt.encode().hex(), sent["body"])
