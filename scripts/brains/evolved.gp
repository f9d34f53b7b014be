; muss evolve --fitness duel --generations 25 --population 48 --seed 1
(version 1)
(base veteran)
(main
  (f1 0 (+ (* health jump) (> shot-side (* (* health jump) (wave shoot))))))
(f1
  own-drift)
(f2
  (> 4.3 0.2))
(f3
  back)
