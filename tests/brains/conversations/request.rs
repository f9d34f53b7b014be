use super::{LANGUAGES, Role, pairings};
use crate::Scene;

const ASKER: Role = Role {
    library: "request",
    lua: "for _, name in ipairs({ 'ammo', 'dig', 'fly', 'nap', 'sing' }) do
        library.ask('bob', { name }, { seconds = 12, on_end = function(result)
          report(name, result.status, result.why or 'nil', table.unpack(result.answer))
        end })
      end",
    rules: "(defrule ask => (foreach ?name (create$ ammo dig fly nap sing) (assert (request.ask (to bob) (term ?name) (seconds 12)))))
      (defrule show (request.result (new TRUE) (term ?name) (status ?status) (why ?why) (answer $?answer))
        => (report ?name ?status ?why ?answer))",
    agentspeak: "!ask(ammo). !ask(dig). !ask(fly). !ask(nap). !ask(sing).
      +!ask(Name) <- !request_ask(bob, Name, [seconds(12)], Result); !show(Name, Result).
      +!show(Name, done(_, Answer)) <- Answer =.. [First, Rest, _]; !report(Name, [done, nil, First | Rest]).
      +!show(Name, failed(Why, [])) <- !report(Name, [failed, Why]).
      +!show(Name, failed(Why, Answer)) <- !report(Name, [failed, Why, Answer]).",
};

/// It tells its ammunition at once, digs and flies until 3 s have passed, naps for ever, and does not sing.
const SERVER: Role = Role {
    library: "request",
    lua: "library.serve(function(task, know)
        local name = task.term[1]
        if task.is_new then report('begins', name) end
        if name == 'ammo' then return 'inform', { 'ammo', know.self.ammo } end
        if name == 'dig' and know.time >= 3 and not task.is_new then return 'inform' end
        if name == 'fly' and know.time >= 3 and not task.is_new then return 'failure', { 'no-wings' } end
        if name ~= 'sing' then return 'agree' end
      end)",
    rules: "(defrule begin (request.task (new TRUE) (term ?name)) => (report begins ?name))
      (defrule ammo (self (ammo ?n)) => (assert (request.reply (term ammo) (act inform) (answer ammo ?n))))
      (defrule agree (request.task (term ?name&dig|fly|nap)) => (assert (request.reply (term ?name) (act agree))))
      (defrule end (time (seconds ?now&:(>= ?now 3))) (request.task (new FALSE) (term ?name&dig|fly))
        => (if (eq ?name dig) then (assert (request.reply (term dig) (act inform)))
            else (assert (request.reply (term fly) (act failure) (answer no-wings)))))",
    agentspeak: "+!request_serve(ammo, ammo(N)) : self(_)[ammo(N)] <- !report(begins(ammo)).
      +!request_serve(sing, _) : .send(all, report, begins(sing)) & false.
      +!request_serve(Name, _) : Name \\== sing <- !report(begins(Name));
        .wait(time(Now) & Now >= 3 & Name \\== nap); if (Name == fly) { .fail(why('no-wings')) }.",
};

const RESULTS: [&str; 5] = [
    "ammo(done, nil, ammo, 100)",
    "dig(done, nil, dig)",
    "fly(failed, failure, no-wings)",
    "nap(failed, silence)",
    "sing(failed, refuse, sing)",
];

#[test]
fn a_request_ends_in_each_of_its_ways_with_the_same_messages_in_every_pairing() {
    for (asker, server) in pairings() {
        let mut play =
            Scene::with_loss(0.0).playing("ada", 0.0, &ASKER, asker).playing("bob", 3.0, &SERVER, server).start();
        assert_eq!(play.await_reports("ada", 5, 13).sorted_reports("ada"), RESULTS, "{asker:?} {server:?}");
        let mut transcript = play.transcript("fipa-request");
        transcript.sort();
        let expected = "ada request bob ammo; ada request bob dig; ada request bob fly; ada request bob nap; \
            ada request bob sing; bob agree ada dig; bob agree ada fly; bob agree ada nap; bob failure ada no-wings; \
            bob inform ada ammo(100); bob inform ada dig; bob refuse ada sing";
        assert_eq!(transcript.join("; "), expected, "{asker:?} {server:?}");
        assert_eq!(play.messages_with(":reply-by 12").len(), play.messages_with("(request ").len());
    }
}

#[test]
fn lost_messages_change_no_result_and_nothing_is_begun_twice() {
    for ((asker, server), seed) in pairings().zip(1..) {
        let scene = Scene::with_loss(0.2).playing("ada", 0.0, &ASKER, asker).playing("bob", 3.0, &SERVER, server);
        let mut play = scene.start_with_seed(seed);
        assert_eq!(play.await_reports("ada", 5, 13).sorted_reports("ada"), RESULTS, "{asker:?} {server:?}");
        assert_eq!(
            play.sorted_reports("bob"),
            ["ammo", "dig", "fly", "nap", "sing"].map(|name| format!("begins({name})"))
        );
    }
}

#[test]
fn a_dead_partner_is_silence_and_rules_that_go_on_asking_do_not_ask_again() {
    for language in LANGUAGES {
        let scene = Scene::with_loss(0.0).playing("ada", 0.0, &ASKER, language).playing("bob", 3.0, &SERVER, language);
        let mut play = scene.aiming_at(3.0).start();
        play.wait(1.0).kill("bob").await_reports("ada", 5, 13);
        assert_eq!(play.sorted_reports("ada")[1], "dig(failed, silence)");
        let sent = play.messages.len();
        assert_eq!(play.wait(35.0).messages.len(), sent);
    }
}

#[test]
fn a_guest_may_say_achieve_for_request_and_tell_for_inform() {
    let asker = Role {
        lua: &ASKER.lua.replace("bob", "guest"),
        rules: &ASKER.rules.replace("bob", "guest"),
        agentspeak: &ASKER.agentspeak.replace("bob", "guest"),
        ..ASKER
    };
    for language in LANGUAGES {
        let mut play = Scene::with_loss(0.0).playing("bob", 3.0, &SERVER, language).start();
        play.guest_says("achieve", "bob", "g1", "ammo", None);
        assert_eq!(play.messages.iter().filter(|text| text.starts_with("(sorry")).count(), 0);
        assert_eq!(play.messages_with("(inform :sender bob :receiver guest").len(), 1, "{:?}", play.messages);

        let mut play = Scene::with_loss(0.0).playing("ada", 0.0, &asker, language).start();
        play.wait(0.5).guest_says("tell", "ada", "ada-3", "ok", Some(1.0));
        assert_eq!(play.reports("ada"), ["fly(done, nil, ok, 1)"]);
    }
}
