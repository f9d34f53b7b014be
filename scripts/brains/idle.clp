; idle: a brain with no rules.
;
; With no goal of its own, an agent obeys orders, does its scenario's task,
; and otherwise stands as it was placed.
