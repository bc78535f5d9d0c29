# A fleet on your own Postgres and S3. See docs/operations.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: semantic-browser

resources:
  - namespace.yaml
  - service.yaml
  - typesense.yaml

images:
  - name: semantic-browser
    newName: registry.example.com/semantic-browser
    newTag: dev

# A change to one of these gives it a new name, and so rolls the pods that use it.
configMapGenerator:
  - name: settings
    literals:
      - SB_BLOB_URL=s3://semantic-browser/artifacts?region=us-east-1
      - SB_TYPESENSE_URL=http://typesense:8108
      - SB_POOL_SIZE=8
secretGenerator:
  - name: secrets
    envs: [secrets.env]
  # Apart, so that a change to another secret does not restart Typesense.
  - name: typesense
    envs: [typesense.env]
