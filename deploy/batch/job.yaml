# Plays one batch as four shards. Each pod prints its rows; docs/experiments.md tells how to join them.
apiVersion: batch/v1
kind: Job
metadata:
  name: muss-batch
spec:
  completionMode: Indexed
  completions: 4
  parallelism: 4
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: batch
          image: muss:local
          env:
            - name: SHARD
              valueFrom:
                fieldRef:
                  fieldPath: metadata.annotations['batch.kubernetes.io/job-completion-index']
          # The number after the slash is `completions`.
          args: [batch, squads, --seeds, 1..1000, --brain, red=classic, --shard, $(SHARD)/4]
          resources:
            requests: { cpu: "1", memory: 128Mi }
