import pytest
from kqml import KQMLPerformative

from muss import Message
from muss.kqml import xml


@pytest.mark.parametrize("text", ["", "plain", 'a "b" \\ c', "Zoë 名前", "(x)\n<'&>", '#3"abc'])
def test_text_stays_text(text):
    message = Message("tell", {"sender": text, "content": xml("memo", note=text)})
    heard = Message.parse(str(message))
    assert heard == message
    assert heard.element.get("note") == text
    assert KQMLPerformative.from_string(str(message)).gets("content") == message.text("content")


def test_reading_is_lenient():
    message = Message.parse(' ( TELL :Receiver (ada bob) :a \'(() |x y|) :b #3"Zoë :c #4"Zoë)\0')
    assert message == Message("tell", {"receiver": ["ada", "bob"], "a": [[], "|x y|"], "b": "Zoë", "c": "Zoë"})
    assert message.is_for("bob") and not message.is_for("cyd")


def test_the_thesis_form_is_a_tell():
    message = Message.parse("<msg><from>ada</from><to>All</to><content><help pos_x=1.5 pos_z=-3/></content></msg>")
    assert (message.performative, message.sender, message.is_for("bob")) == ("tell", "ada", True)
    assert message.element.attrib == {"pos_x": "1.5", "pos_z": "-3"}


def test_a_message_may_enclose_another():
    inner = Message("ask-one", {"content": "<aid/>"})
    assert Message.parse(str(Message("broker-one", {"content": inner}))).enclosed == inner


@pytest.mark.parametrize("text", ["", "tell", "(", "()", "(tell :a)", "(tell a b)", '(tell :a "b)', "(a) b", "(" * 999])
def test_nonsense_is_refused(text):
    with pytest.raises(ValueError):
        Message.parse(text)
