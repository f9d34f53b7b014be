(version 1) (base veteran) (main (+ shoot (strafe (wave 3)))) (f1 x) (f2 x) (f3 x)
