; muss evolve --fitness duel --generations 60 --population 100 --seed 1
(version 1)
(base veteran)
(main
  (<
    (advance
      (if
        -0.1
        (advance
          (+
            enemy-distance
            (lead (f3 (shoot-if crouch) (< shoot (lead (f2 shot-side (f3 jump 0.4))))))))
        health))
    (<
      (wave back)
      (<
        (strafe
          (<
            back
            (>
              health
              (strafe
                (-
                  (- (strafe (shoot-if enemy-drift)) (wave (* enemy-drift (shoot-if jump))))
                  own-drift)))))
        (> back enemy-drift)))))
(f1
  -6.4)
(f2
  (+ jump jump))
(f3
  (- 2.6 jump))
