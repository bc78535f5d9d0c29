apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: typesense
spec:
  serviceName: typesense
  replicas: 1
  selector:
    matchLabels: { app.kubernetes.io/name: typesense }
  template:
    metadata:
      labels: { app.kubernetes.io/name: typesense }
    spec:
      automountServiceAccountToken: false
      # They would set TYPESENSE_ variables, which the server reads as settings.
      enableServiceLinks: false
      terminationGracePeriodSeconds: 60
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: typesense
          image: typesense/typesense:0.24.1
          # A lone node peers with itself, at an address that outlasts its pod.
          args: [--data-dir=/data, --peering-address=127.0.0.1]
          env:
            - name: TYPESENSE_API_KEY
              valueFrom:
                secretKeyRef: { name: typesense, key: SB_TYPESENSE_API_KEY }
          ports:
            - { name: http, containerPort: 8108 }
          resources:
            requests: { cpu: 500m, memory: 2Gi }
            limits: { memory: 2Gi }
          securityContext:
            allowPrivilegeEscalation: false
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: data, mountPath: /data }
          # It is unhealthy while it loads its index, which must not restart it.
          livenessProbe:
            tcpSocket: { port: http }
            initialDelaySeconds: 30
            periodSeconds: 20
          readinessProbe:
            httpGet: { path: /health, port: http }
            timeoutSeconds: 5
  volumeClaimTemplates:
    - metadata:
        name: data
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: { storage: 20Gi }
---
apiVersion: v1
kind: Service
metadata:
  name: typesense
spec:
  selector: { app.kubernetes.io/name: typesense }
  ports:
    - { name: http, port: 8108, targetPort: http }
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: typesense
spec:
  podSelector:
    matchLabels: { app.kubernetes.io/name: typesense }
  policyTypes: [Ingress]
  ingress:
    - from:
        - podSelector:
            matchLabels: { app.kubernetes.io/name: semantic-browser }
      ports:
        - port: http
