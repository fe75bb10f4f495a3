"""Real MCP clients read what `quorum setup` writes. None is logged in, and none is sent a prompt."""

import json
import os
import shutil
import subprocess
import threading

import pytest

from conftest import ROOT

QUORUM = ROOT / "target/debug/quorum"
TOKEN = "a-token-for-tests"
# It only keeps a failure from hanging.
TIME_LIMIT_SECONDS = 180


class Client:
    """A client with a home folder of its own, in a project of its own. It gets none of the developer's variables."""

    name: str
    program: str
    # The variable that moves the user's file.
    home_variable: str
    # What its `mcp list` says of a server that has answered.
    connected: str

    def __init__(self, scratch):
        assert shutil.which(self.program), f"install {self.program}, as .ci/run does"
        self.home, self.project = scratch / "home", scratch / "project"
        self.home.mkdir()
        shutil.copytree(ROOT / "fixtures/lending", self.project)
        # With `quorum` on the path, the entry holds that bare name, as it does for a user.
        path = os.pathsep.join([str(QUORUM.parent), os.environ["PATH"]])
        self.environment = {"HOME": str(self.home), "PATH": path, "NO_COLOR": "1"}
        self.run("git", "init", "--quiet")

    def folder(self, default):
        return self.home / ("moved" if self.home_variable in self.environment else default)

    def move_home(self):
        self.environment[self.home_variable] = str(self.home / "moved")

    def run(self, *command):
        ran = subprocess.run(
            command,
            cwd=self.project,
            env=self.environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            timeout=TIME_LIMIT_SECONDS,
            check=False,
        )
        assert ran.returncode == 0, ran.stdout
        return ran.stdout

    def setup(self, *flags):
        return self.run(QUORUM, "setup", self.name, *flags)

    def connects(self):
        servers = self.run(self.program, "mcp", "list")
        print(servers)
        return self.connected in servers

    def uses_project_file(self):
        return self.connects()

    def keep_offline(self):
        """Switches off its telemetry, update checks and downloads."""
        raise NotImplementedError

    def approve(self):
        """Stores what the user's answers to its dialogs would."""
        raise NotImplementedError


def write(file, text):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(text)


class ClaudeCode(Client):
    name, program, home_variable, connected = "claude-code", "claude", "CLAUDE_CONFIG_DIR", "✔ Connected"

    def keep_offline(self):
        self.environment |= {"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1", "DISABLE_AUTOUPDATER": "1"}

    def approve(self):
        file = self.folder(".") / ".claude.json"
        state = json.loads(file.read_text()) if file.exists() else {}
        write(file, json.dumps(state | {"projects": {str(self.project): {"hasTrustDialogAccepted": True}}}))
        write(self.project / ".claude/settings.local.json", json.dumps({"enabledMcpjsonServers": ["quorum"]}))


class Codex(Client):
    name, program, home_variable = "codex", "codex", "CODEX_HOME"

    def keep_offline(self):
        settings = [
            "check_for_update_on_startup = false",
            "analytics.enabled = false",
            "feedback.enabled = false",
            "features.apps = false",
            "features.plugins = false",
        ]
        write(self.folder(".codex") / "config.toml", "\n".join(settings) + "\n")

    def approve(self):
        with (self.folder(".codex") / "config.toml").open("a") as config:
            config.write(f'\n[projects."{self.project}"]\ntrust_level = "trusted"\n')

    def uses_project_file(self):
        """Only a conversation would start a project's server, so this tells that the entry is read."""
        return '"name": "quorum"' in self.run("codex", "mcp", "list", "--json")

    def connects(self):
        """Its `mcp list` starts no server. Its app server does, to list the tools of those in the user's file."""
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        with subprocess.Popen(["codex", "app-server"], cwd=self.project, env=self.environment, **pipes) as server:

            def ask(method, **parameters):
                print(json.dumps({"id": method, "method": method, "params": parameters}), file=server.stdin, flush=True)
                return next(reply for reply in map(json.loads, server.stdout) if reply.get("id") == method)["result"]

            limit = threading.Timer(TIME_LIMIT_SECONDS, server.terminate)
            limit.start()
            try:
                ask("initialize", clientInfo={"name": "test", "version": "1"})
                statuses = ask("mcpServerStatus/list")["data"]
            finally:
                limit.cancel()
        print(statuses)
        return any("search" in status["tools"] for status in statuses)


class Gemini(Client):
    name, program, home_variable, connected = "gemini", "gemini", "GEMINI_CLI_HOME", "- Connected"

    def keep_offline(self):
        settings = {
            "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
            "privacy": {"usageStatisticsEnabled": False},
            "telemetry": {"enabled": False},
        }
        write(self.folder(".") / ".gemini/settings.json", json.dumps(settings))

    def approve(self):
        write(self.folder(".") / ".gemini/trustedFolders.json", json.dumps({str(self.project): "TRUST_FOLDER"}))


class Opencode(Client):
    name, program, home_variable, connected = "opencode", "opencode", "XDG_CONFIG_HOME", "✓ quorum"

    def keep_offline(self):
        for feature in ["AUTOUPDATE", "DEFAULT_PLUGINS", "LSP_DOWNLOAD", "MODELS_FETCH"]:
            self.environment[f"OPENCODE_DISABLE_{feature}"] = "1"
        # It would install its plugins' library.
        self.environment["npm_config_offline"] = "true"

    def approve(self):
        """It asks for nothing."""


@pytest.fixture(params=[ClaudeCode, Codex, Gemini, Opencode], ids=lambda kind: kind.name)
def client(request, tmp_path):
    client = request.param(tmp_path)
    client.keep_offline()
    return client


@pytest.fixture
def url(quorum):
    environment = quorum.environment | {"QUORUM_TOKEN": TOKEN}
    command = quorum.command("mcp", "--http", "0")
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as server:
        yield server.stdout.readline().strip()
        server.terminate()


def test_the_project_s_file_is_used_once_the_user_does_what_setup_says(client):
    if "trust the folder" in client.setup("--write"):
        assert not client.uses_project_file()
        client.approve()
    assert client.uses_project_file()


def test_the_user_s_file_is_used_until_the_entry_is_removed(client):
    if "trust the folder" in client.setup("--user", "--write"):
        assert not client.connects()
        client.approve()
    assert client.connects()
    client.setup("--user", "--remove")
    assert not client.connects()


def test_the_user_s_file_is_found_where_a_variable_moves_it(client):
    client.move_home()
    client.keep_offline()
    assert str(client.home / "moved") in client.setup("--user", "--write")
    client.approve()
    assert client.connects()


def test_a_url_is_reached_with_the_token_from_the_environment(client, url):
    client.setup("--user", "--write", "--url", url)
    client.approve()
    client.environment["QUORUM_TOKEN"] = "another-token"
    assert not client.connects()
    client.environment["QUORUM_TOKEN"] = TOKEN
    assert client.connects()


def test_a_url_in_the_project_s_file_is_used_too(client, url):
    client.setup("--write", "--url", url)
    client.approve()
    client.environment["QUORUM_TOKEN"] = TOKEN
    assert client.uses_project_file()
