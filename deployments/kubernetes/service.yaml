# Give an AWS role to this account, by IRSA's annotation or a Pod Identity association.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: semantic-browser
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: semantic-browser
spec:
  replicas: 2
  # Releases with different index layouts must not overlap; see Upgrades in docs/operations.md.
  strategy:
    rollingUpdate: { maxSurge: 1, maxUnavailable: 0 }
  selector:
    matchLabels: { app.kubernetes.io/name: semantic-browser }
  template:
    metadata:
      labels: { app.kubernetes.io/name: semantic-browser }
    spec:
      serviceAccountName: semantic-browser
      automountServiceAccountToken: false
      enableServiceLinks: false
      # The pause before the stop, 150 seconds for requests in flight, and time to close.
      terminationGracePeriodSeconds: 170
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: { app.kubernetes.io/name: semantic-browser }
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        # RuntimeDefault forbids the user namespace that Chromium's sandbox needs.
        # With ../seccomp.json on the nodes, use type Localhost instead.
        # Either way the node must allow user namespaces; Bottlerocket by default does not.
        seccompProfile: { type: Unconfined }
      containers:
        - name: service
          image: semantic-browser
          ports:
            - { name: http, containerPort: 8080 }
          env:
            - name: POD_IP
              valueFrom: { fieldRef: { fieldPath: status.podIP } }
            # Where the other replicas reach this one's tabs. On IPv6, put the address in brackets.
            - { name: SB_ADVERTISE_URL, value: "http://$(POD_IP):8080" }
          envFrom:
            - configMapRef: { name: settings }
            - secretRef: { name: secrets }
            - secretRef: { name: typesense }
          resources:
            requests: { cpu: "2", memory: 4Gi, ephemeral-storage: 1Gi }
            limits: { cpu: "4", memory: 4Gi, ephemeral-storage: 3Gi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: tmp, mountPath: /tmp }
          # Ten minutes, since a new release migrates the catalogue before it answers.
          startupProbe:
            httpGet: { path: /v1/health, port: http }
            periodSeconds: 2
            timeoutSeconds: 2
            failureThreshold: 300
          # This asks nothing of Postgres, S3 or Typesense, so their outages restart no pod.
          livenessProbe:
            httpGet: { path: /v1/health, port: http }
            periodSeconds: 20
            timeoutSeconds: 10
          # The check gives itself 20 seconds.
          readinessProbe:
            httpGet: { path: /v1/ready, port: http }
            periodSeconds: 10
            timeoutSeconds: 25
          lifecycle:
            # Requests still arrive until every proxy has dropped the pod.
            preStop:
              exec: { command: [sleep, "10"] }
      volumes:
        - name: tmp
          emptyDir: { sizeLimit: 2Gi }
---
apiVersion: v1
kind: Service
metadata:
  name: semantic-browser
spec:
  selector: { app.kubernetes.io/name: semantic-browser }
  ports:
    - { name: http, port: 80, targetPort: http }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: semantic-browser
spec:
  maxUnavailable: 1
  selector:
    matchLabels: { app.kubernetes.io/name: semantic-browser }
