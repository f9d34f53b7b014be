// Being asked to do something. The work is done once, and each repeat of the question gets the same last word.

{ include("muss/conversation.asl") }

// A task is remembered until its deadline. A question beyond 100 tasks has to be repeated until there is room.
muss_is_new_task(From, About, Deadline) :- not muss_task(From, About, _) & muss_now(Now) & Now < Deadline
   & .count(muss_task(_, _, Until) & Now < Until) < 100.

+muss_heard(Act, From, About, _, _)
   :  .member(Act, [request, accept_proposal]) & muss_last_word(From, About, Word, Answer)
   <- !muss_say(Word, From, About, Answer).

+!muss_take_task(From, About, Deadline)
   :  muss_now(Now)
   <- for (muss_task(Asker, Old, Until) & Until <= Now) {
         -muss_task(Asker, Old, Until);
         .abolish(muss_last_word(Asker, Old, _, _))
      };
      +muss_task(From, About, Deadline).

+!muss_conclude(Word, From, About, Answer)
   <- +muss_last_word(From, About, Word, Answer);
      !muss_say(Word, From, About, Answer).

// Achieves a goal of the brain's own, in an intention of its own, and drops it at the deadline. The goal's second
// argument is its answer.
+!muss_start_work(Goal, From, About, Deadline)
   <- !!muss_work(Goal, From, About)[hard_deadline(Deadline * 1000 - system.time)].

+!muss_work(Goal, From, About)
   :  Goal =.. [_, [Term, Answer], _]
   <- !Goal[source(From)];
      if (.ground(Answer)) { !muss_conclude(inform, From, About, Answer) }
      else { !muss_conclude(inform, From, About, Term) }.

-!muss_work(_, _, _)[error(deadline_reached)].

// With no plan for a request, nothing was begun.
-!muss_work(request_serve(Term, _), From, About)[error(Error), code(request_serve(_, _))]
   :  .member(Error, [no_relevant, no_applicable])
   <- !muss_conclude(refuse, From, About, Term).

// A plan gives its reason with .fail(why(Reason)), and so does an action that fails.
-!muss_work(_, From, About)[why(Reason)]
   <- !muss_conclude(failure, From, About, Reason).

-!muss_work(Goal, From, About)
   :  Goal =.. [_, [Term, _], _]
   <- !muss_conclude(failure, From, About, Term).
