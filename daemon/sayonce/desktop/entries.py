"""The text of a login entry, in the format of each service manager."""

import plistlib
import re
import subprocess
from collections.abc import Mapping
from dataclasses import dataclass
from xml.sax.saxutils import escape

# A file without these words is the user's own, whatever its name.
SIGNATURE = "Written by `sayonce service install`"

_PLAIN = re.compile(r"[\w@+=:,./-]+", re.ASCII)


@dataclass(frozen=True)
class Program:
    title: str
    command: tuple[str, ...]
    variables: Mapping[str, str]


def systemd_unit(program: Program) -> bytes:
    # `$` is expanded in arguments only.
    words = [program.command[0], *(word.replace("$", "$$") for word in program.command[1:])]
    return _lines(
        f"# {SIGNATURE}",
        "[Unit]",
        f"Description={program.title}",
        "StartLimitIntervalSec=300",
        "StartLimitBurst=5",
        "",
        "[Service]",
        f"ExecStart={' '.join(map(_unit_word, words))}",
        *(f"Environment={_unit_word(pair)}" for pair in assignments(program.variables)),
        "Restart=on-failure",
        "RestartSec=5",
        "Nice=10",
        "IOSchedulingClass=best-effort",
        "IOSchedulingPriority=7",
        "",
        "[Install]",
        "WantedBy=default.target",
    )


def autostart_entry(program: Program) -> bytes:
    prefix = ["env", *assignments(program.variables)] if program.variables else []
    return _lines(
        f"# {SIGNATURE}",
        "[Desktop Entry]",
        "Type=Application",
        f"Name={program.title}",
        f"Exec={' '.join(map(_desktop_word, [*prefix, *program.command]))}",
        "Terminal=false",
        "StartupNotify=false",
    )


def launchd_agent(label: str, program: Program, *, graphical: bool) -> bytes:
    agent = {
        "Label": label,
        "ProgramArguments": program.command,
        "EnvironmentVariables": dict(program.variables),
        "RunAtLoad": True,
        "KeepAlive": {"SuccessfulExit": False},
        "ThrottleInterval": 30,
    }
    agent |= {"LimitLoadToSessionType": "Aqua"} if graphical else {"Nice": 10}
    agent["LowPriorityIO"] = not graphical
    return plistlib.dumps(agent).replace(b"<plist", f"<!-- {SIGNATURE} -->\n<plist".encode(), 1)


def logon_task(program: Program, user: str) -> bytes:
    """For the Task Scheduler. Naming the user is what makes administrator rights unnecessary."""
    passed = [word for pair in assignments(program.variables) for word in ("--env", pair)]
    arguments = subprocess.list2cmdline([*program.command[1:], *passed])
    return f"""\
<?xml version="1.0" encoding="UTF-16"?>
<!-- {SIGNATURE} -->
<Task version="1.2" xmlns="http://schemas.microsoft.com/windows/2004/02/mit/task">
  <RegistrationInfo><Description>{escape(program.title)}</Description></RegistrationInfo>
  <Triggers><LogonTrigger><UserId>{escape(user)}</UserId></LogonTrigger></Triggers>
  <Principals>
    <Principal id="Author">
      <UserId>{escape(user)}</UserId>
      <LogonType>InteractiveToken</LogonType>
      <RunLevel>LeastPrivilege</RunLevel>
    </Principal>
  </Principals>
  <Settings>
    <MultipleInstancesPolicy>IgnoreNew</MultipleInstancesPolicy>
    <DisallowStartIfOnBatteries>false</DisallowStartIfOnBatteries>
    <StopIfGoingOnBatteries>false</StopIfGoingOnBatteries>
    <ExecutionTimeLimit>PT0S</ExecutionTimeLimit>
    <Priority>7</Priority>
  </Settings>
  <Actions Context="Author">
    <Exec>
      <Command>{escape(program.command[0])}</Command>
      <Arguments>{escape(arguments)}</Arguments>
    </Exec>
  </Actions>
</Task>
""".encode("utf-16")


def is_ours(content: bytes) -> bool:
    return any(SIGNATURE.encode(encoding) in content for encoding in ("utf-8", "utf-16-le"))


def assignments(variables: Mapping[str, str]) -> list[str]:
    return [f"{name}={value}" for name, value in variables.items()]


def _lines(*lines: str) -> bytes:
    return "".join(f"{line}\n" for line in lines).encode(errors="surrogateescape")


def _unit_word(word: str) -> str:
    if _PLAIN.fullmatch(word):
        return word
    return '"' + _on_one_line(word).replace('"', '\\"') + '"'


def _desktop_word(word: str) -> str:
    if _PLAIN.fullmatch(word):
        return word
    # Escaped twice: as an argument, and then as the value of a key.
    return '"' + _on_one_line(re.sub(r'["`$\\]', r"\\\g<0>", word)) + '"'


def _on_one_line(word: str) -> str:
    return word.replace("\\", "\\\\").replace("\n", "\\n").replace("\r", "\\r").replace("%", "%%")
