"""A bare MCP client on stdio, so that the time measured is the server's."""

import json
import subprocess
import sys
import time
from collections.abc import Mapping
from pathlib import Path

from timing import Cost


class Server:
    def __init__(self, quorum: Path, root: Path, environment: Mapping[str, str]) -> None:
        self.process = subprocess.Popen(
            [quorum, "mcp", "--repo", root], env=environment, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
        )
        self.calls = 0
        client = {"name": "bench", "version": "1"}
        self.wait(self.ask("initialize", {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client}))
        self.send({"method": "notifications/initialized"})

    def send(self, message: Mapping[str, object]) -> None:
        print(json.dumps({"jsonrpc": "2.0", **message}), file=self.process.stdin, flush=True)

    def ask(self, method: str, params: Mapping[str, object]) -> int:
        self.calls += 1
        self.send({"id": self.calls, "method": method, "params": params})
        return self.calls

    def wait(self, call: int) -> None:
        for line in self.process.stdout or ():
            reply = json.loads(line)
            if reply.get("id") == call:
                if "error" in reply or reply["result"].get("isError"):
                    sys.exit(f"the server failed: {line}")
                return
        sys.exit("the server ended")

    def start_search(self, question: str) -> int:
        return self.ask("tools/call", {"name": "search", "arguments": {"question": question}})

    def search(self, question: str) -> Cost:
        started = time.perf_counter()
        self.wait(self.start_search(question))
        return Cost(time.perf_counter() - started)

    def cancel(self, question: str) -> None:
        self.send({"method": "notifications/cancelled", "params": {"requestId": self.start_search(question)}})

    def usage(self) -> str:
        """From Linux's /proc."""
        own = Path(f"/proc/{self.process.pid}")
        megabytes = int((own / "statm").read_text().split()[1]) * 4096 / 1e6
        return f"{megabytes:.0f} MB, {len(list((own / 'fd').iterdir()))} open files"

    def cpu_ticks(self) -> int:
        fields = Path(f"/proc/{self.process.pid}/stat").read_text().rpartition(")")[2].split()
        return int(fields[11]) + int(fields[12])

    def close(self) -> None:
        self.process.communicate()
