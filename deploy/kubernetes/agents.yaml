# Each replica takes the next free association. One too many waits as a spare.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: muss-agent
spec:
  replicas: 4
  selector:
    matchLabels: { app: muss-agent }
  template:
    metadata:
      labels: { app: muss-agent }
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      containers:
        - name: agent
          image: muss:local
          args: [agent, --world, "muss-world:7700"]
          env:
            - name: MUSS_KEY
              valueFrom:
                secretKeyRef: { name: muss, key: key }
          resources:
            requests: { cpu: 100m, memory: 64Mi }
          securityContext:
            runAsNonRoot: true
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: { drop: [ALL] }
            seccompProfile: { type: RuntimeDefault }
