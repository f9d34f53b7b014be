# Plays one tournament as four shards. The volume has the folder `submissions`, and gets a file of rows for each shard.
apiVersion: batch/v1
kind: Job
metadata:
  name: muss-tournament
spec:
  completionMode: Indexed
  completions: 4
  parallelism: 4
  template:
    spec:
      # A shard that is started again goes on from its rows.
      restartPolicy: OnFailure
      securityContext:
        fsGroup: 10001
      containers:
        - name: tournament
          image: muss:local
          env:
            - name: SHARD
              valueFrom:
                fieldRef:
                  fieldPath: metadata.annotations['batch.kubernetes.io/job-completion-index']
          # The number after the slash is `completions`.
          args: [tournament, submissions, --scenario, ctf, --matches, "20", --jobs, "1", --shard, $(SHARD)/4, --out, rows-$(SHARD).csv]
          volumeMounts:
            - { name: class, mountPath: /work }
          resources:
            requests: { cpu: "1", memory: 256Mi }
      volumes:
        - name: class
          persistentVolumeClaim:
            claimName: muss-class
