paths:
  /health:
    get:
      operationId: getHealth
      security: []
      parameters: []
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Health"
        default:
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Error"
  /metrics:
    get:
      operationId: getMetrics
      parameters: []
      responses:
        "200":
          content:
            text/plain: {}
        default:
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Error"
  /openapi.json:
    get:
      operationId: getOpenApi
      parameters: []
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Document"
        default:
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Error"
  /catalog:
    get:
      operationId: getCatalog
      parameters: []
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Catalog"
        default:
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Error"
  /inputs:
    post:
      operationId: uploadInput
      parameters:
        - name: name
          in: query
          required: true
          schema:
            type: string
            minLength: 1
            maxLength: 256
      requestBody:
        required: true
        content:
          application/octet-stream: {}
      responses:
        "201":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Input"
        "413":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Error"
        default:
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Error"
  /runs:
    post:
      operationId: startRun
      parameters:
        - name: idempotency-key
          in: header
          required: false
          schema:
            type: string
            minLength: 1
            maxLength: 256
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                question:
                  type: string
                target:
                  anyOf:
                    - type: string
                    - type: object
                      properties: {}
                      additionalProperties: {}
                params:
                  type: object
                payload: {}
                inputs:
                  type: object
                  propertyNames:
                    type: string
                  additionalProperties:
                    anyOf:
                      - type: string
                      - type: object
                        properties:
                          id:
                            type: string
                          options:
                            type: object
                        required:
                          - id
                        additionalProperties: false
                conversation:
                  type: string
                  minLength: 1
                  maxLength: 256
                tenant:
                  type: string
                  minLength: 1
                  maxLength: 256
                budget:
                  type: object
                  properties:
                    max_depth:
                      type: integer
                      minimum: 0
                      maximum: 9007199254740991
                    max_agent_runs:
                      type: integer
                      minimum: 0
                      maximum: 9007199254740991
                    max_delegations:
                      type: integer
                      minimum: 0
                      maximum: 9007199254740991
                    max_llm_calls:
                      type: integer
                      minimum: 0
                      maximum: 9007199254740991
                    max_tool_calls:
                      type: integer
                      minimum: 0
                      maximum: 9007199254740991
                    max_parallel:
                      type: integer
                      minimum: 1
                      maximum: 9007199254740991
                    max_tokens:
                      anyOf:
                        - type: number
                          minimum: 0
                        - type: "null"
                    max_cost_usd:
                      anyOf:
                        - type: number
                          minimum: 0
                        - type: "null"
                    max_wall_time_sec:
                      anyOf:
                        - type: number
                          minimum: 0
                        - type: "null"
                  additionalProperties: false
                as_of:
                  type: string
                  format: date
                  pattern: ^(?:(?:\d\d[2468][048]|\d\d[13579][26]|\d\d0[48]|[02468][048]00|[13579][26]00)-02-29|\d{4}-(?:(?:0[13578]|1[02])-(?:0[1-9]|[12]\d|3[01])|(?:0[469]|11)-(?:0[1-9]|[12]\d|30)|(?:02)-(?:0[1-9]|1\d|2[0-8])))$
                wait:
                  type: boolean
              additionalProperties: false
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Result"
        "202":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/RunSummary"
        "409":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Error"
        "429":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Error"
        default:
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Error"
    get:
      operationId: listRuns
      parameters:
        - name: limit
          in: query
          required: false
          schema:
            type: string
            pattern: ^([1-9]\d?|[1-4]\d\d|500)$
        - name: cursor
          in: query
          required: false
          schema:
            type: string
            minLength: 1
            maxLength: 256
        - name: tenant
          in: query
          required: false
          schema:
            type: string
            minLength: 1
            maxLength: 256
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/RunList"
        default:
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Error"
  /runs/{id}:
    get:
      operationId: getRun
      parameters:
        - name: id
          in: path
          required: true
          schema:
            type: string
            pattern: ^\w[\w-]{0,63}$
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Run"
        default:
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Error"
  /runs/{id}/events:
    get:
      operationId: followRun
      parameters:
        - name: id
          in: path
          required: true
          schema:
            type: string
            pattern: ^\w[\w-]{0,63}$
        - name: last-event-id
          in: header
          required: false
          schema:
            type: string
            pattern: ^\d{1,15}$
      responses:
        "200":
          content:
            text/event-stream: {}
        "204": {}
        default:
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Error"
  /runs/{id}/answer:
    post:
      operationId: answerRun
      parameters:
        - name: id
          in: path
          required: true
          schema:
            type: string
            pattern: ^\w[\w-]{0,63}$
        - name: idempotency-key
          in: header
          required: false
          schema:
            type: string
            minLength: 1
            maxLength: 256
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                answer: {}
                question:
                  type: string
                wait:
                  type: boolean
              required:
                - answer
              additionalProperties: false
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Result"
        "202":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/RunSummary"
        "409":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Error"
        "429":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Error"
        default:
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Error"
  /runs/{id}/cancel:
    post:
      operationId: cancelRun
      parameters:
        - name: id
          in: path
          required: true
          schema:
            type: string
            pattern: ^\w[\w-]{0,63}$
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Run"
        "409":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Error"
        default:
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Error"
  /runs/{id}/why:
    get:
      operationId: explainNumber
      parameters:
        - name: id
          in: path
          required: true
          schema:
            type: string
            pattern: ^\w[\w-]{0,63}$
        - name: number
          in: query
          required: true
          schema:
            type: string
            minLength: 1
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Why"
        "409":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Error"
        default:
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Error"
  /runs/{id}/verify:
    post:
      operationId: verifyRun
      parameters:
        - name: id
          in: path
          required: true
          schema:
            type: string
            pattern: ^\w[\w-]{0,63}$
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                head:
                  type: string
              additionalProperties: false
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Verification"
        "409":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Error"
        default:
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Error"
  /runs/{id}/report:
    get:
      operationId: getReport
      parameters:
        - name: id
          in: path
          required: true
          schema:
            type: string
            pattern: ^\w[\w-]{0,63}$
      responses:
        "200":
          content:
            text/html: {}
        "409":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Error"
        default:
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Error"
  /runs/{id}/bundle:
    get:
      operationId: getBundle
      parameters:
        - name: id
          in: path
          required: true
          schema:
            type: string
            pattern: ^\w[\w-]{0,63}$
      responses:
        "200":
          content:
            application/zip: {}
        "409":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Error"
        default:
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Error"
components:
  securitySchemes:
    token:
      type: http
      scheme: bearer
  schemas:
    Error:
      type: object
      properties:
        category:
          type: string
        message:
          type: string
        recoverable:
          type: boolean
        step_id:
          type: string
        details:
          type: array
          items:
            type: object
            properties:
              loc:
                type: array
                items:
                  anyOf:
                    - type: string
                    - type: integer
                      minimum: -9007199254740991
                      maximum: 9007199254740991
              type:
                type: string
              msg:
                type: string
              hint:
                type: string
              file:
                type: string
              line:
                type: integer
                minimum: 0
                maximum: 9007199254740991
              column:
                type: integer
                minimum: 0
                maximum: 9007199254740991
            required:
              - loc
              - type
              - msg
      required:
        - category
        - message
        - recoverable
        - details
    Health:
      type: object
      properties:
        status:
          type: string
          const: ok
      required:
        - status
    Catalog:
      type: object
      properties:
        root:
          type: string
        skills:
          type: array
          items:
            type: object
            properties:
              name:
                type: string
              description:
                type: string
              params:
                $ref: "#/components/schemas/Document"
              inputs:
                $ref: "#/components/schemas/Document"
              outputs:
                $ref: "#/components/schemas/Document"
            required:
              - name
              - description
              - params
              - inputs
              - outputs
        agents:
          type: array
          items:
            type: object
            properties:
              name:
                type: string
              description:
                type: string
              kind:
                type: string
            required:
              - name
              - description
              - kind
        offers:
          type: array
          items:
            type: object
            properties:
              name:
                type: string
              description:
                type: string
              kind:
                type: string
              payload_schema:
                $ref: "#/components/schemas/Document"
            required:
              - name
              - description
              - kind
        budget:
          $ref: "#/components/schemas/Document"
      required:
        - root
        - skills
        - agents
        - offers
        - budget
    Input:
      type: object
      properties:
        id:
          type: string
        name:
          type: string
        bytes:
          type: integer
          minimum: 0
          maximum: 9007199254740991
      required:
        - id
        - name
        - bytes
    Result:
      type: object
      properties:
        run_id:
          type: string
        head:
          type: string
        status:
          type: string
          enum:
            - ok
            - partial
            - failed
            - paused
            - cancelled
        answer:
          type: object
          properties:
            text:
              type: string
            claims:
              type: array
              items:
                type: object
                properties:
                  text:
                    type: string
                  start:
                    type: integer
                    minimum: 0
                    maximum: 9007199254740991
                  end:
                    type: integer
                    minimum: 0
                    maximum: 9007199254740991
                  value: {}
                  basis:
                    type: string
                    enum:
                      - computed
                      - quoted
                      - assumed
                  ref:
                    type:
                      - string
                      - "null"
                  path:
                    type:
                      - string
                      - "null"
                required:
                  - text
                  - start
                  - end
                  - value
                  - basis
                  - ref
                  - path
          required:
            - text
            - claims
        method:
          type: array
          items:
            type: string
        inputs:
          type: array
          items:
            $ref: "#/components/schemas/Document"
        agents:
          type: array
          items:
            $ref: "#/components/schemas/Document"
        steps:
          type: array
          items:
            type: object
            properties:
              id:
                type: string
              path:
                type: string
              component:
                type: string
              status:
                type: string
                enum:
                  - ok
                  - repaired
                  - failed
                  - skipped
                  - rolled_back
              result: {}
              params:
                $ref: "#/components/schemas/Document"
              error:
                $ref: "#/components/schemas/Error"
            required:
              - id
              - path
              - component
              - status
              - result
              - params
        outputs:
          $ref: "#/components/schemas/Document"
        output: {}
        pending:
          type: array
          items:
            type: object
            properties:
              path:
                type: string
              kind:
                type: string
                enum:
                  - question
                  - approval
              text:
                type: string
              schema:
                $ref: "#/components/schemas/Document"
            required:
              - path
              - kind
              - text
        warnings:
          type: array
          items:
            type: string
        errors:
          type: array
          items:
            $ref: "#/components/schemas/Error"
        usage:
          type: object
          properties:
            llm_calls:
              type: integer
              minimum: 0
              maximum: 9007199254740991
            input_tokens:
              type: integer
              minimum: 0
              maximum: 9007199254740991
            output_tokens:
              type: integer
              minimum: 0
              maximum: 9007199254740991
            cost_usd:
              type:
                - number
                - "null"
          required:
            - llm_calls
            - input_tokens
            - output_tokens
            - cost_usd
      required:
        - run_id
        - head
        - status
        - answer
        - method
        - inputs
        - agents
        - steps
        - outputs
        - warnings
        - errors
        - usage
    RunSummary:
      type: object
      properties:
        run_id:
          type: string
        status:
          type: string
          enum:
            - queued
            - running
            - interrupted
            - ok
            - partial
            - failed
            - paused
            - cancelled
        created_at:
          type: string
        question:
          type: string
        target:
          type:
            - string
            - "null"
        conversation:
          type:
            - string
            - "null"
        tenant:
          type:
            - string
            - "null"
      required:
        - run_id
        - status
        - created_at
        - question
        - target
        - conversation
        - tenant
    Run:
      type: object
      properties:
        run_id:
          type: string
        status:
          type: string
          enum:
            - queued
            - running
            - interrupted
            - ok
            - partial
            - failed
            - paused
            - cancelled
        created_at:
          type: string
        question:
          type: string
        target:
          type:
            - string
            - "null"
        conversation:
          type:
            - string
            - "null"
        tenant:
          type:
            - string
            - "null"
        result:
          $ref: "#/components/schemas/Result"
      required:
        - run_id
        - status
        - created_at
        - question
        - target
        - conversation
        - tenant
    RunList:
      type: object
      properties:
        runs:
          type: array
          items:
            $ref: "#/components/schemas/RunSummary"
        next_cursor:
          type:
            - string
            - "null"
      required:
        - runs
        - next_cursor
    Why:
      type: object
      properties:
        run_id:
          type: string
        query:
          type: string
        matches:
          type: array
          items:
            type: object
            properties:
              value: {}
              basis:
                type: string
                enum:
                  - computed
                  - quoted
                  - assumed
              origin:
                type: string
              steps:
                type: array
                items:
                  $ref: "#/components/schemas/Document"
            required:
              - value
              - basis
              - origin
              - steps
      required:
        - run_id
        - query
        - matches
    Verification:
      type: object
      properties:
        run_id:
          type:
            - string
            - "null"
        head:
          type:
            - string
            - "null"
        ok:
          type: boolean
        status:
          type: string
        problem:
          anyOf:
            - type: object
              properties:
                loc:
                  type: array
                  items:
                    anyOf:
                      - type: string
                      - type: integer
                        minimum: -9007199254740991
                        maximum: 9007199254740991
                type:
                  type: string
                msg:
                  type: string
                hint:
                  type: string
                file:
                  type: string
                line:
                  type: integer
                  minimum: 0
                  maximum: 9007199254740991
                column:
                  type: integer
                  minimum: 0
                  maximum: 9007199254740991
              required:
                - loc
                - type
                - msg
            - type: "null"
        notes:
          type: array
          items:
            type: string
        checked:
          anyOf:
            - type: object
              propertyNames:
                type: string
              additionalProperties:
                type: integer
                minimum: 0
                maximum: 9007199254740991
            - type: "null"
      required:
        - run_id
        - head
        - ok
        - status
        - problem
        - notes
        - checked
    Document:
      type: object
      properties: {}
      additionalProperties: {}
