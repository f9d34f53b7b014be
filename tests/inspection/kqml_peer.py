"""pykqml as a second opinion: `read FILE` parses sniffed messages, and `write TEXT` makes some."""

import json
import sys
from xml.etree import ElementTree

from kqml import KQMLPerformative


def read(path):
    with open(path, encoding="utf-8") as lines:
        for line in lines:
            message = KQMLPerformative.from_string(json.loads(line)["raw"])
            fields = {key: message.gets(key) for key in ("sender", "receiver", "association", "content")}
            note = ElementTree.fromstring(fields["content"]).get("note")
            print(json.dumps({"performative": message.head(), "note": note, **fields}))


def write(text):
    xml = ElementTree.tostring(ElementTree.Element("memo", note=text), encoding="unicode")
    # pykqml writes a backslash as it is, which any reader takes for an escape.
    for content in (xml.replace("\\", "&#92;"), text.replace("\\", "")):
        message = KQMLPerformative("tell")
        message.sets("sender", "Zoë")
        message.sets("content", content)
        print(json.dumps({"raw": message.to_string(), "content": content}))


if __name__ == "__main__":
    {"read": read, "write": write}[sys.argv[1]](sys.argv[2])
