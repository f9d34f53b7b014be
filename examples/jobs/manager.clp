; muss rules, version 2
; Allots ten jobs by contract net. Each is job(NAME, X, Z), and a bid is the bidder's distance from there.
(require muss.contract-net)

(deffacts jobs
   (contract-net.announce (term job t1 -12 -12))
   (contract-net.announce (term job t2 12 12))
   (contract-net.announce (term job t3 -12 12))
   (contract-net.announce (term job t4 12 -12))
   (contract-net.announce (term job t5 0 8))
   (contract-net.announce (term job t6 0 -8))
   (contract-net.announce (term job t7 -16 0))
   (contract-net.announce (term job t8 16 0))
   (contract-net.announce (term job t9 -6 16))
   (contract-net.announce (term job t10 6 -16)))

(defrule report-success
   (contract-net.result (new TRUE) (status done) (term job ?name $?) (partner ?bidder))
   =>
   (println ?name " was done by " ?bidder))

(defrule report-failure
   (contract-net.result (new TRUE) (status failed) (term job ?name $?) (why ?why))
   =>
   (println ?name " failed: " ?why))
