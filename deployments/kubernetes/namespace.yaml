apiVersion: v1
kind: Namespace
metadata:
  name: semantic-browser
  labels:
    # The pods meet "restricted" in all but the seccomp profile in service.yaml.
    pod-security.kubernetes.io/enforce: privileged
    pod-security.kubernetes.io/warn: restricted
