"""FIPA ACL's string form, which guests may write. It is read in KQML's words, and written as JADE's parser takes it."""

import re

from .kqml import ALL, Message, Value

_RENAMED = {"inform": "tell", "query-ref": "ask-one", "request": "achieve"}
_NEAREST = {"sorry": "refuse", "error": "not-understood", "ask-if": "query-if"}
_ACTS = frozenset(
    re.findall(
        r"\S+",
        """accept-proposal agree cancel cfp confirm disconfirm failure inform inform-if inform-ref not-understood
        propagate propose proxy query-if query-ref refuse reject-proposal request request-when request-whenever
        subscribe""",
    )
)
_ACT_FOR = {act: act for act in _ACTS} | {ours: act for act, ours in _RENAMED.items()} | _NEAREST
_AGENT_PARAMETERS = ("sender", "receiver", "reply-to")
_EXPRESSION_PARAMETERS = ("language", "encoding", "ontology", "conversation-id", "reply-with", "in-reply-to")
_PARAMETERS = (*_AGENT_PARAMETERS, *_EXPRESSION_PARAMETERS, "content", "protocol", "reply-by")
_WORD = re.compile(r"[A-Za-z][!#-'*-\[\]-{}~]*")
_DATE = re.compile(r"[+-]?[0-9]{8}[Tt][0-9]{9}[A-Za-z]?")


def translate(written: Message) -> Message:
    """The message in KQML's words if its sender or a receiver is an `agent-identifier`, and otherwise itself."""
    parties = (written.parameters.get(keyword, "") for keyword in ("sender", "receiver"))
    if all(_agent_name(member) is None for party in parties for member in _members(party)):
        return written
    message = Message(_RENAMED.get(written.performative, written.performative), is_fipa=True)
    for keyword, value in written.parameters.items():
        bare = keyword.removeprefix("x-")
        if bare == "performative" and isinstance(value, str):
            message.performative = value.lower()
        elif keyword in _AGENT_PARAMETERS:
            names = [_agent_name(member) or member for member in _members(value)] or [ALL]
            message.parameters[keyword] = names[0] if len(names) == 1 else names
        else:
            message.parameters[keyword if bare in _PARAMETERS or bare in written.parameters else bare] = value
    return message


def is_for_local_name(message: Message, name: str) -> bool:
    """Whether a receiver is this name with a platform after it, as JADE writes it: `ada@host:1099/JADE`."""
    receiver = message.parameters.get("receiver", [])
    receivers = receiver if isinstance(receiver, list) else [receiver]
    return any(isinstance(to, str) and to.rpartition("@")[0] in (name, ALL) for to in receivers)


def write(message: Message) -> str:
    """A performative for which FIPA has no act travels as `:X-performative`."""
    act = _ACT_FOR.get(message.performative)
    words = [act or ("query-ref" if message.performative.startswith("ask") else "inform")]
    words += [_parameter(keyword, message) for keyword in message.parameters]
    if act is None:
        words.append(f":X-performative {_expression(message.performative)}")
    return f"({' '.join(words)})"


def _members(value: Value) -> list[Value]:
    return value[1:] if isinstance(value, list) and value and _is_word(value[0], "set") else [value]


def _agent_name(value: Value) -> str | None:
    if not (isinstance(value, list) and value and _is_word(value[0], "agent-identifier")):
        return None
    slots = zip(value[1::2], value[2::2], strict=False)
    return next((name for slot, name in slots if _is_word(slot, ":name") and isinstance(name, str)), None)


def _is_word(value: Value, word: str) -> bool:
    return isinstance(value, str) and value.lower() == word


def _parameter(keyword: str, message: Message) -> str:
    value = message.parameters[keyword]
    text = message.text(keyword)
    if keyword in _AGENT_PARAMETERS:
        names = value if isinstance(value, list) else [value]
        agents = " ".join(f"(agent-identifier :name {_expression(name)})" for name in names)
        return f":sender {agents}" if keyword == "sender" else f":{keyword} (set {agents})"
    if keyword == "content":
        return f":content {_string(text)}"
    if (keyword == "protocol" and _WORD.fullmatch(text)) or (keyword == "reply-by" and _DATE.fullmatch(text)):
        return f":{keyword} {text}"
    return f":{'' if keyword in _EXPRESSION_PARAMETERS else 'X-'}{keyword} {_expression(value)}"


def _expression(value: Value) -> str:
    if isinstance(value, list):
        return f"({' '.join(map(_expression, value))})"
    text = str(value)
    return text if _WORD.fullmatch(text) else _string(text)


def _string(text: str) -> str:
    """FIPA escapes only quotes, so a string that ends with a backslash is given by its length."""
    return f'#{len(text.encode())}"{text}' if text.endswith("\\") else '"' + text.replace('"', '\\"') + '"'
