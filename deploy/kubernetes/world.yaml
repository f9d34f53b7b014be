# The world, and the name by which nodes find it. It needs a key first:
#   kubectl create secret generic muss --from-literal=key=SECRET
apiVersion: apps/v1
kind: Deployment
metadata:
  name: muss-world
spec:
  replicas: 1
  # Two worlds behind one name would split the nodes between them.
  strategy: { type: Recreate }
  selector:
    matchLabels: { app: muss-world }
  template:
    metadata:
      labels: { app: muss-world }
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      containers:
        - name: world
          image: muss:local
          args: [world, battle, --listen, "0.0.0.0:7700", --seed, "1", --matches, forever]
          env:
            - name: MUSS_KEY
              valueFrom:
                secretKeyRef: { name: muss, key: key }
          ports:
            - { name: link, containerPort: 7700 }
          readinessProbe:
            exec: { command: [muss, status, --json] }
            periodSeconds: 5
            timeoutSeconds: 10
          resources:
            requests: { cpu: 250m, memory: 64Mi }
          securityContext:
            runAsNonRoot: true
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: { drop: [ALL] }
            seccompProfile: { type: RuntimeDefault }
---
apiVersion: v1
kind: Service
metadata:
  name: muss-world
spec:
  selector: { app: muss-world }
  ports:
    - { name: link, port: 7700, targetPort: link }
