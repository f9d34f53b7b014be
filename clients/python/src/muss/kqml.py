"""KQML messages. Reading is lenient and writing is strict, as in the world.

pykqml is not used, because it garbles backslashes and fails on bare words that are not ASCII.
"""

import re
from dataclasses import dataclass, field
from typing import TypeAlias
from xml.etree import ElementTree

MAX_MESSAGE_BYTES = 1200
MAX_DEPTH = 32
ALL = "all"

Value: TypeAlias = "str | list[Value] | Message"

_SPACE = re.compile(r"[ \t\n\f\r\0]*")
_WORD = re.compile(r'(?:\|[^|]*\||[^ \t\n\f\r\0()"|])+')
_STRING = re.compile(r'"((?:[^"\\]|\\.)*)"', re.DOTALL)
_COUNT = re.compile(r'#([0-9]+)"')
_PLAIN = re.compile(r":?[A-Za-z0-9_.-]+")
# The thesis wrote attributes without quotes.
_BARE_ATTRIBUTE = re.compile(r"""("[^"]*"|'[^']*')|=([^\s"'>]+?)(?=\s|/?>)""")


@dataclass
class Message:
    """A performative and its parameters. Keywords are in lower case, without their colon."""

    performative: str
    parameters: dict[str, Value] = field(default_factory=dict)
    # Whether a guest wrote it in FIPA's form.
    is_fipa: bool = field(default=False, compare=False, repr=False)

    @classmethod
    def parse(cls, text: str) -> "Message":
        """Reads KQML, or the thesis's `<msg>` form as a `tell`. Raises ValueError for anything else."""
        if text.lstrip().startswith("<"):
            return _read_thesis(text)
        value, end = _read(text, 0, 0)
        if _skip_space(text, end) < len(text):
            raise ValueError("there is more after the message")
        return _as_message(value)

    def text(self, keyword: str) -> str:
        """A parameter's text, a list as KQML, or nothing."""
        value = self.parameters.get(keyword, "")
        return value if isinstance(value, str) else _write(value)

    @property
    def sender(self) -> str:
        return self.text("sender")

    @property
    def element(self) -> ElementTree.Element | None:
        """The content, if it is one XML element."""
        return _read_xml(self.text("content"))

    @property
    def enclosed(self) -> "Message | None":
        """The content, if it is a message, as in a facilitator's `forward`."""
        try:
            return Message.parse(self.text("content"))
        except ValueError:
            return None

    def is_for(self, name: str) -> bool:
        receiver = self.parameters.get("receiver", ALL)
        receivers = receiver if isinstance(receiver, list) else [receiver]
        return any(isinstance(to, str) and (to == name or to.lower() == ALL) for to in receivers)

    def __str__(self) -> str:
        for word in (self.performative, *self.parameters):
            if not _WORD.fullmatch(word):
                raise ValueError(f"{word!r} is not a KQML word")
        pairs = "".join(f" :{keyword} {_write(value)}" for keyword, value in self.parameters.items())
        return f"({self.performative}{pairs})"


def xml(tag: str, /, **attributes: object) -> str:
    """One empty element. It leaves nothing for KQML to escape, because libraries disagree about backslashes."""

    def escape(value: object) -> str:
        return re.sub(r"""[<>&'"\\\t\n\r]""", lambda found: f"&#{ord(found[0])};", str(value))

    return f"<{tag}" + "".join(f" {name}='{escape(value)}'" for name, value in attributes.items()) + "/>"


def _write(value: Value) -> str:
    if isinstance(value, Message):
        return str(value)
    if isinstance(value, list):
        return f"({' '.join(map(_write, value))})"
    return value if _PLAIN.fullmatch(value) else '"' + value.replace("\\", "\\\\").replace('"', '\\"') + '"'


def _skip_space(text: str, start: int) -> int:
    space = _SPACE.match(text, start)
    return space.end() if space else start


def _read(text: str, start: int, depth: int) -> tuple[Value, int]:
    """One value, and where it ends."""
    if depth > MAX_DEPTH:
        raise ValueError(f"values nest more than {MAX_DEPTH} deep")
    start = _skip_space(text, start)
    if text.startswith("(", start):
        values, end = [], _skip_space(text, start + 1)
        while not text.startswith(")", end):
            value, end = _read(text, end, depth + 1)
            values.append(value)
            end = _skip_space(text, end)
        return values, end + 1
    if text.startswith(("'", "`", ","), start):
        return _read(text, start + 1, depth + 1)
    if found := _STRING.match(text, start):
        return re.sub(r"\\(.)", r"\1", found[1], flags=re.DOTALL), found.end()
    if found := _COUNT.match(text, start):
        string = _counted(text[found.end() :], int(found[1]))
        return string, found.end() + len(string)
    if found := _WORD.match(text, start):
        return found[0], found.end()
    raise ValueError(f"character {start}: expected a value")


def _counted(rest: str, length: int) -> str:
    """The standard counts bytes and pykqml counts characters: take whichever ends where a value can."""
    in_bytes = rest.encode()[:length].decode(errors="ignore")
    readings = [in_bytes, rest[:length]] if len(in_bytes.encode()) == length else [rest[:length]]
    return next((string for string in readings if rest[len(string) :].lstrip().startswith((")", ":"))), readings[0])


def _as_message(value: Value) -> Message:
    if not (isinstance(value, list) and len(value) % 2 and isinstance(value[0], str)):
        raise ValueError("a message is a performative and then :keyword value pairs, in brackets")
    message = Message(value[0].lower())
    for keyword, parameter in zip(value[1::2], value[2::2], strict=True):
        if not (isinstance(keyword, str) and keyword.startswith(":")):
            raise ValueError("expected a keyword, such as :content")
        message.parameters[keyword[1:].lower()] = parameter
    return message


def _read_xml(text: str) -> ElementTree.Element | None:
    # Declared entities could blow a small message up.
    if "<!ENTITY" in text:
        return None
    for attempt in (text, _BARE_ATTRIBUTE.sub(lambda found: found[1] or f"='{found[2]}'", text)):
        try:
            return ElementTree.fromstring(attempt.strip(" \t\r\n\0"))
        except (ElementTree.ParseError, ValueError):
            continue
    return None


def _read_thesis(text: str) -> Message:
    root = _read_xml(text)
    content = None if root is None else root.find("content")
    if root is None or root.tag != "msg" or content is None:
        raise ValueError("a message is KQML in brackets, or a <msg> element with <content>")
    said = ElementTree.tostring(content[0], encoding="unicode") if len(content) else content.text or ""
    receivers: list[Value] = [*(root.findtext("to", "").replace(",", " ").split() or [ALL])]
    return Message(
        "tell", {"sender": root.findtext("from", "").strip(), "receiver": receivers, "content": said.strip()}
    )
