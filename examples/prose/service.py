"""A prose service for toolweir, on LLMLingua-2.

    pip install -r requirements.txt
    python service.py
    TOOLWEIR_MODEL_URL=http://127.0.0.1:45872 toolweir compress notes.txt

It asks for no token, so it listens on loopback only.
"""

import argparse
import json
from collections.abc import Callable
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, HTTPServer

MODEL = "microsoft/llmlingua-2-bert-base-multilingual-cased-meetingbank"

# toolweir sends 100,000 characters at most, unless it is told otherwise.
MAX_BODY_BYTES = 1 << 20

# Without these, sentences run together or say their opposite.
ALWAYS_KEPT = ["\n", ".", "?", "not", "no", "never"]

Shorten = Callable[[str, float], str]


def load_model(name: str, device: str) -> Shorten:
    """Gives a function from a text and the share to keep to the shorter text."""
    from llmlingua import PromptCompressor  # Takes seconds, which --help should not.

    compressor = PromptCompressor(model_name=name, use_llmlingua2=True, device_map=device)

    def shorten(text: str, rate: float) -> str:
        result = compressor.compress_prompt(text, rate=rate, force_tokens=ALWAYS_KEPT, force_reserve_digit=True)
        return str(result["compressed_prompt"])

    return shorten


def serve(shorten: Shorten, port: int) -> None:
    """Answers one request at a time, since the model uses every core."""

    class Handler(BaseHTTPRequestHandler):
        timeout = 10  # Seconds that a silent client may hold up the others.

        def do_POST(self) -> None:
            if self.path != "/v1/compress":
                return self.send_error(HTTPStatus.NOT_FOUND)
            try:
                length = int(self.headers.get("content-length", "0"))
                if not 0 <= length <= MAX_BODY_BYTES:
                    return self.send_error(HTTPStatus.REQUEST_ENTITY_TOO_LARGE)
                request = json.loads(self.rfile.read(length))
                content, rate = str(request["content"]), float(request.get("rate", 0.6))
            except (ValueError, KeyError, TypeError):
                return self.send_error(HTTPStatus.BAD_REQUEST, "expected JSON with content and rate")
            body = json.dumps({"action": "compressed", "compressed": shorten(content, rate)}).encode()
            self.send_response(HTTPStatus.OK)
            self.send_header("content-type", "application/json")
            self.send_header("content-length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

    with HTTPServer(("127.0.0.1", port), Handler) as server:
        print(f"listening on http://127.0.0.1:{server.server_port}", flush=True)
        server.serve_forever()


def main() -> None:
    parser = argparse.ArgumentParser(description="A prose service for toolweir, on LLMLingua-2.")
    parser.add_argument("--port", type=int, default=45872)
    parser.add_argument("--model", default=MODEL, help="a name on Hugging Face, or a folder")
    parser.add_argument("--device", default="cpu", help="cpu, cuda or mps")
    flags = parser.parse_args()
    serve(load_model(flags.model, flags.device), flags.port)


if __name__ == "__main__":
    main()
