# A CRD with one of each thing that the API server checks.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.example.com}
spec:
  group: example.com
  names: {kind: Widget, plural: widgets}
  scope: Namespaced
  versions:
  - name: v1
    served: true
    storage: true
    subresources:
      status: {}
      scale: {specReplicasPath: .spec.replicas, statusReplicasPath: .status.replicas}
    schema:
      openAPIV3Schema:
        type: object
        required: [spec]
        properties:
          status: {type: object, properties: {replicas: {type: integer}}}
          spec:
            type: object
            required: [zone, mode]
            x-kubernetes-validations:
            - {rule: "!has(self.replicas) || self.replicas <= self.limit", message: replicas may not pass limit}
            - {rule: "has(self.disk) || !has(oldSelf.disk)", message: disk cannot be removed}
            - {rule: "!has(self.note) || !self.note.startsWith('!')", messageExpression: "'bad note ' + self.note"}
            properties:
              zone: {type: string, pattern: '^[a-z]+$', x-kubernetes-validations: [{rule: self == oldSelf, message: zone is immutable}]}
              mode: {type: string, enum: [Fast, Safe], default: Safe}
              replicas: {type: integer}
              limit: {type: integer, default: 10, minimum: 1}
              note: {type: string, maxLength: 40}
              blob: {type: string, format: byte}
              surge: {x-kubernetes-int-or-string: true}
              free: {type: object, x-kubernetes-preserve-unknown-fields: true}
              tags: {type: object, additionalProperties: {type: string}}
              disk:
                type: object
                properties:
                  size: {type: integer, x-kubernetes-validations: [{rule: self >= oldSelf, message: a disk cannot shrink}]}
              ports:
                type: array
                maxItems: 4
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys: [name]
                items:
                  type: object
                  required: [name]
                  properties:
                    name: {type: string}
                    port: {type: integer, x-kubernetes-validations: [{rule: self == oldSelf, message: a port is immutable}]}
