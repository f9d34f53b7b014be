from muss import Message, fipa
from muss import muss_pb2 as wire
from muss.crew import Crew
from muss.thinker import Thinker

QUESTION = """(QUERY-REF
 :sender  ( agent-identifier :name ada@host:1099/JADE  :addresses (sequence http://host:7778/acc ))
 :receiver  (set ( agent-identifier :name ada@host:1099/JADE ) )
 :content  "<position/>"
 :reply-with  R1_0 :conversation-id  c1 :X-association blue )"""


def test_kqml_is_left_as_it_is():
    message = Message.parse("(inform :sender ada :receiver (set bob) :X-note hello)")
    assert fipa.translate(message) is message


def test_what_fipa_lacks_survives_behind_an_x():
    message = Message("broker-one", {"sender": "Zoë", "receiver": ["a", "b"], "price": "3", "content": 'a "b" \\'})
    text = fipa.write(message)
    assert text.startswith('(inform :sender (agent-identifier :name "Zoë") :receiver (set (agent-identifier :name a)')
    assert ':X-price "3"' in text
    assert fipa.translate(Message.parse(text)) == message


def test_an_agent_answers_a_fipa_guest_in_its_form():
    setting = wire.Setting(tick_rate=30, associations=[{"name": "blue"}], members=[{"name": "ada"}, {"name": "bob"}])
    crew = Crew(wire.Briefing(setting=setting, seats=[{"agent": 0}, {"agent": 1}]), lambda _: None, Thinker(None))
    batch = wire.Percepts(percepts=[{"agent": 0, "x": 3}, {"agent": 1}])
    answer = crew.answer(batch, [(wire.Due(), fipa.translate(Message.parse(QUESTION)))], lambda: None)
    assert [speech.text for speech in answer.speeches] == [
        "(inform :sender (agent-identifier :name ada) :receiver (set (agent-identifier :name ada@host:1099/JADE))"
        " :X-association blue :language XML :ontology muss :content \"<position pos_x='3.0' pos_z='0.0'/>\""
        " :in-reply-to R1_0 :conversation-id c1)"
    ]
