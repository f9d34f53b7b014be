"""Reads a recording by the schemas inside it, and its tables with pandas. Also writes it again, with one change."""

import json
import sys
from collections import Counter
from pathlib import Path

import pandas
from mcap.reader import make_reader
from mcap_protobuf.decoder import DecoderFactory
from mcap_protobuf.writer import Writer

TAMPERED_TICK = 40


def main(recording, tables, tampered):
    counts, last = Counter(), {}
    with open(recording, "rb") as source, open(tampered, "wb") as copy, Writer(copy) as writer:
        reader = make_reader(source, validate_crcs=True, decoder_factories=[DecoderFactory()])
        for _, channel, record, message in reader.iter_decoded_messages():
            counts[channel.topic] += 1
            last[channel.topic] = message
            if channel.topic == "/tick" and message.tick == TAMPERED_TICK:
                message.commands[0].jump = not message.commands[0].jump
            writer.write_message(channel.topic, message, record.log_time)
    frames = {path.stem: pandas.read_csv(path) for path in Path(tables).glob("*.csv")}
    facts = {
        "counts": counts,
        "version": last["/header"].version,
        "summary": json.loads(last["/summary"].json),
        "rows": {name: len(frame) for name, frame in frames.items()},
        "numbers": list(frames["tracks"].select_dtypes("number")),
    }
    print(json.dumps(facts))


if __name__ == "__main__":
    main(*sys.argv[1:])
