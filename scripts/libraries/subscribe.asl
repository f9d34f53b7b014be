// One agent follows a value of another's: subscribe, then refuse or agree, then inform at each change, until cancel.
// The subscriber renews it each second, and each renewal is answered with the value. So a lost change is made good,
// and either side notices when the other has gone.
//
//   { include("muss/subscribe.asl") }
//   +!follow <- !subscribe_to(bob, ammo, Result).                      // It runs until it fails or is cancelled
//   +subscribe_value(bob, ammo, Value) <- .print(Value).
//
//   subscribe_publish(ammo, ammo(Rounds)) :- self(_)[ammo(Rounds)].

{ include("muss/conversation.asl") }

// The subscriber

+!subscribe_to(Publisher, Topic, Result) <- !subscribe_to(Publisher, Topic, [], Result).

// It fails if the publisher is silent for `seconds`.
+!subscribe_to(Publisher, Topic, Options, Result)
   :  muss_option(seconds(Seconds), Options, seconds(15)) & muss_now(Start)
   <- !muss_begin('fipa-subscribe', About);
      About = about(Id, _);
      +muss_following(Id, Publisher, Topic);
      +muss_last_heard(Id, Start);
      while (not muss_ended(Id, _) & muss_last_heard(Id, Last) & muss_now(Now) & Now < Last + Seconds) {
         !muss_say(subscribe, Publisher, About, Topic, Last + Seconds);
         .wait(muss_ended(Id, _), 1000, _)
      };
      if (muss_ended(Id, Ending)) { Result = Ending } else { Result = failed(silence, []) };
      -muss_following(Id, Publisher, Topic);
      .abolish(muss_last_heard(Id, _));
      .abolish(muss_ended(Id, _));
      .abolish(subscribe_value(Publisher, Topic, _)).

+!subscribe_cancel(Publisher, Topic)
   <- for (muss_following(Id, Publisher, Topic)) {
         !muss_say(cancel, Publisher, about(Id, 'fipa-subscribe'), Topic);
         +muss_ended(Id, done(Publisher, Topic))
      }.

+muss_heard(inform, From, about(Id, _), _, Value)
   :  muss_following(Id, From, Topic) & muss_now(Now)
   <- .abolish(muss_last_heard(Id, _));
      +muss_last_heard(Id, Now);
      if (not subscribe_value(From, Topic, Value)) {
         .abolish(subscribe_value(From, Topic, _));
         ++subscribe_value(From, Topic, Value)
      }.

+muss_heard(Act, From, about(Id, _), _, Term)
   :  muss_following(Id, From, _) & muss_is_last_word(Act)
   <- +muss_ended(Id, failed(Act, Term)).

// The publisher

muss_is_subscribed(From, About) :- muss_subscriber(From, About, Deadline) & muss_now(Now) & Now < Deadline.

// The first answer is the value.
muss_published(Topic, Value) :- .findall(Each, subscribe_publish(Topic, Each), [Value | _]).

+muss_heard(subscribe, From, About, Deadline, Topic)
   :  muss_subscriber(From, About, Earlier)
   <- -muss_subscriber(From, About, Earlier);
      +muss_subscriber(From, About, Deadline);
      if (muss_published(Topic, Value)) { !muss_say(inform, From, About, Value) }.

+muss_heard(subscribe, From, About, Deadline, Topic)
   :  muss_published(Topic, _) & .count(muss_subscriber(_, _, _)) < 100
   <- +muss_subscriber(From, About, Deadline);
      !muss_say(agree, From, About, Topic);
      !!muss_publish(From, About, Topic).

+muss_heard(subscribe, From, About, _, Topic)
   :  not muss_published(Topic, _)
   <- !muss_say(refuse, From, About, Topic).

+muss_heard(cancel, From, About, _, _)
   <- .abolish(muss_subscriber(From, About, _)).

// It looks at the value at each decision.
+!muss_publish(From, About, Topic)
   :  muss_is_subscribed(From, About) & muss_published(Topic, Value)
   <- !muss_say(inform, From, About, Value);
      while (muss_is_subscribed(From, About) & muss_published(Topic, Value)) { .wait(1) };
      !muss_publish(From, About, Topic).

+!muss_publish(From, About, Topic)
   <- if (muss_is_subscribed(From, About)) { !muss_say(failure, From, About, Topic) };
      .abolish(muss_subscriber(From, About, _)).
