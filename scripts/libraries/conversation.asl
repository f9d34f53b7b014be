// What all conversations share. The other libraries build on it, and so can a protocol of your own.
//
// One habit makes up for lost messages. Whoever asks says it again each second, until it is answered or its deadline
// has come. Whoever is asked does the work once, and answers each repeat from memory: see muss/serving.asl.
//
// A conversation is about(Id, Protocol). A result is done(Partner, Answer) or failed(Why, Answer).

muss_conversations(0).

// Deadlines are in whole seconds since the match began.
muss_now(Seconds) :- Seconds = system.time div 1000.

// The value of an option such as wait(5), and then its default. Only the first answer counts.
muss_option(Option, Options, Default) :- .member(Option, Options) | Option = Default.

// KQML's words for FIPA's acts.
muss_act(tell, inform).
muss_act(achieve, request).
muss_act(sorry, refuse).
muss_act(not_understood, refuse).
muss_act(error, failure).
muss_act(Act, Act).

// For a message that comes with no :protocol.
muss_protocol(request, 'fipa-request').
muss_protocol(subscribe, 'fipa-subscribe').
muss_protocol(cancel, 'fipa-subscribe').
muss_protocol(_, 'fipa-contract-net').

muss_is_last_word(Act) :- .member(Act, [inform, failure, refuse]).

// Each message of a conversation is the belief muss_heard, for as long as the plan for that runs.
@muss_receive[atomic]
+!kqml_received(From, Performative, Term, _)[conversation_id(Id) | Parameters]
   :  .ground(Term) & muss_act(Performative, Act) & muss_protocol(Act, Usual) & muss_now(Now)
      & muss_option(protocol(Protocol), Parameters, protocol(Usual))
      & muss_option(reply_by(Deadline), Parameters, reply_by(Now + 60))
   <- +muss_heard(Act, From, about(Id, Protocol), Deadline, Term);
      -muss_heard(Act, From, about(Id, Protocol), Deadline, Term).

@muss_begin[atomic]
+!muss_begin(Protocol, about(Id, Protocol))
   :  muss_conversations(Count) & .my_name(Me)
   <- -+muss_conversations(Count + 1);
      .concat(Me, "-", Count + 1, Text);
      Id =.. [Text, [], []].

+!muss_say(Act, To, about(Id, Protocol), Term)
   <- .send(To, Act[conversation_id(Id), protocol(Protocol)], Term).

+!muss_say(Act, To, about(Id, Protocol), Term, Deadline)
   <- .send(To, Act[conversation_id(Id), protocol(Protocol), reply_by(Deadline)], Term).

// Repeats a question until muss_is_answered(Id) holds, or the deadline has come. Its answers are then the beliefs
// muss_answer(Id, From, Act, Term).
+!muss_keep_asking(Act, To, about(Id, Protocol), Term, Seconds)
   :  muss_now(Start)
   <- .abolish(muss_answer(Id, _, _, _));
      +muss_question(Id, Act, To, Term);
      while (not muss_is_answered(Id) & muss_now(Now) & Now < Start + Seconds) {
         !muss_say(Act, To, about(Id, Protocol), Term, Start + Seconds);
         .wait(muss_is_answered(Id), 1000, _)
      };
      -muss_question(Id, Act, To, Term).

+muss_heard(Act, From, about(Id, _), _, Term)
   :  muss_question(Id, Asked, To, Question) & muss_answers(Act, From, Term, Asked, To, Question)
      & not muss_answer(Id, From, _, _)
   <- +>muss_answer(Id, From, Act, Term).

// After a call for proposals, a refusal may be a late answer to the call.
muss_answers(Act, From, _, Asked, From, _)
   :- muss_is_last_word(Act) & not (Asked == accept_proposal & Act == refuse).

muss_is_answered(Id) :- muss_question(Id, _, To, _) & muss_answer(Id, To, _, _).

// Asks one agent to do something, and waits for its last word.
+!muss_ask(Act, To, about(Id, Protocol), Term, Seconds, Result)
   <- !muss_keep_asking(Act, To, about(Id, Protocol), Term, Seconds);
      if (muss_answer(Id, To, inform, Answer)) { Result = done(To, Answer) }
      elif (muss_answer(Id, To, Why, Answer)) { Result = failed(Why, Answer) }
      else { Result = failed(silence, []) };
      .abolish(muss_answer(Id, _, _, _)).
