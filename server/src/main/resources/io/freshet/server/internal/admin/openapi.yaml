openapi: "3.1.0"
info:
  title: Freshet
  version: "1"
  description: "The HTTP routes of a Freshet broker. Under /api/v1, every request but a GET needs the header \"Content-Type: application/json\", even with no body. An unknown parameter or field in a request is an error. Answers may gain fields."
servers:
  - {url: /}
security:
  - {bearer: []}
  - {basic: []}
paths:
  /api/v1/server:
    get:
      operationId: getServer
      tags: [server]
      summary: The totals and limits
      responses:
        "200": {description: Found., content: {application/json: {schema: {$ref: "#/components/schemas/Server"}}}}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/reload:
    post:
      operationId: reload
      tags: [server]
      summary: Read the configuration anew
      responses:
        "200":
          description: Done.
          content:
            application/json:
              schema:
                type: object
                required: [needsRestart, warnings]
                properties:
                  needsRestart: {type: array, items: {type: string}}
                  warnings: {type: array, items: {type: string}}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/import:
    post:
      operationId: importDeclarations
      tags: [server]
      summary: "Store all of these declarations, or none"
      requestBody:
        content:
          application/json:
            schema:
              type: object
              required: [declarations]
              properties:
                declarations: {type: array, items: {$ref: "#/components/schemas/Declaration"}}
      responses:
        "200":
          description: Done.
          content:
            application/json:
              schema:
                type: object
                required: [created, replaced, unchanged, needPassword, warnings]
                properties:
                  created: {type: integer}
                  replaced: {type: integer}
                  unchanged: {type: integer}
                  needPassword: {type: array, items: {type: string}}
                  warnings: {type: array, items: {type: string}}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/openapi.yaml:
    get:
      operationId: getDescription
      tags: [server]
      summary: This description
      security: []
      responses:
        "200": {description: Found., content: {application/yaml: {schema: {type: string}}}}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/overview:
    get:
      operationId: getOverview
      tags: [monitoring]
      summary: "A sample for each recent second, oldest first"
      parameters: [{name: after, in: query, description: The last sample's at., schema: {type: integer}}]
      responses:
        "200":
          description: Found.
          content:
            application/json:
              schema:
                type: object
                required: [intervalMs, samples]
                properties:
                  intervalMs: {type: integer}
                  samples: {type: array, items: {$ref: "#/components/schemas/Sample"}}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/attention:
    get:
      operationId: getAttention
      tags: [monitoring]
      summary: "What needs attention, worst first"
      responses:
        "200":
          description: Found.
          content:
            application/json:
              schema:
                type: object
                required: [items, total]
                properties:
                  items: {type: array, items: {$ref: "#/components/schemas/Concern"}}
                  total: {type: integer}
        default: {$ref: "#/components/responses/Error"}
  /metrics:
    get:
      operationId: getMetrics
      tags: [monitoring]
      summary: Metrics in Prometheus's text format; open to anybody while authorization is disabled
      security: [{bearer: []}, {basic: []}, {}]
      responses:
        "200": {description: Found., content: {text/plain: {schema: {type: string}}}}
        default: {$ref: "#/components/responses/Error"}
  /health:
    get:
      operationId: getReadiness
      tags: [monitoring]
      summary: Whether the broker serves
      security: []
      responses:
        "200": {description: Found., content: {application/json: {schema: {$ref: "#/components/schemas/Health"}}}}
        "503": {description: It does not., content: {application/json: {schema: {$ref: "#/components/schemas/Health"}}}}
        default: {$ref: "#/components/responses/Error"}
  /health/live:
    get:
      operationId: getLiveness
      tags: [monitoring]
      summary: Whether the broker lives
      security: []
      responses:
        "200": {description: Found., content: {application/json: {schema: {$ref: "#/components/schemas/Health"}}}}
        "503": {description: It does not., content: {application/json: {schema: {$ref: "#/components/schemas/Health"}}}}
        default: {$ref: "#/components/responses/Error"}
  /ws:
    get:
      operationId: openWebSocket
      tags: [clients]
      summary: A WebSocket that carries STOMP, whose CONNECT frame has the login
      security: []
      responses:
        "101": {description: "The socket carries STOMP. It is 403 if ws_origins forbids it, and 426 for a request that is no handshake."}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/queues:
    get:
      operationId: listQueues
      tags: [queues]
      summary: "The entries, and the queues in use"
      parameters:
        - {$ref: "#/components/parameters/limit"}
        - {$ref: "#/components/parameters/after"}
        - {$ref: "#/components/parameters/pattern"}
        - {$ref: "#/components/parameters/contains"}
        - {$ref: "#/components/parameters/sort"}
      responses:
        "200":
          description: Found.
          content:
            application/json:
              schema:
                type: object
                required: [items, total]
                properties:
                  items: {type: array, items: {$ref: "#/components/schemas/Destination"}}
                  total: {type: integer}
                  next: {type: string}
        default: {$ref: "#/components/responses/Error"}
    post:
      operationId: createQueue
      tags: [queues]
      summary: Declare a queue
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/NewDestination"}}}}
      responses:
        "200": {$ref: "#/components/responses/Changed"}
        default: {$ref: "#/components/responses/Error"}
  "/api/v1/queues/{name}":
    parameters: [{name: name, in: path, required: true, schema: {type: string}}]
    get:
      operationId: getQueue
      tags: [queues]
      summary: One queue
      responses:
        "200": {description: Found., content: {application/json: {schema: {$ref: "#/components/schemas/Destination"}}}}
        default: {$ref: "#/components/responses/Error"}
    patch:
      operationId: changeQueue
      tags: [queues]
      summary: Change its properties
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/PropertyChange"}}}}
      responses:
        "200": {$ref: "#/components/responses/Changed"}
        default: {$ref: "#/components/responses/Error"}
    delete:
      operationId: deleteQueue
      tags: [queues]
      summary: Delete it with its messages
      responses:
        "200": {$ref: "#/components/responses/Changed"}
        default: {$ref: "#/components/responses/Error"}
  "/api/v1/queues/{name}/purge":
    parameters: [{name: name, in: path, required: true, schema: {type: string}}]
    post:
      operationId: purgeQueue
      tags: [queues]
      summary: Discard the waiting messages
      responses:
        "200": {description: Done., content: {application/json: {schema: {$ref: "#/components/schemas/Purged"}}}}
        default: {$ref: "#/components/responses/Error"}
  "/api/v1/queues/{name}/move":
    parameters: [{name: name, in: path, required: true, schema: {type: string}}]
    post:
      operationId: moveFromQueue
      tags: [queues]
      summary: "Move messages, or retry dead letters"
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/Move"}}}}
      responses:
        "200": {description: Done., content: {application/json: {schema: {$ref: "#/components/schemas/Moved"}}}}
        default: {$ref: "#/components/responses/Error"}
  "/api/v1/queues/{name}/messages":
    parameters: [{name: name, in: path, required: true, schema: {type: string}}]
    get:
      operationId: browseQueue
      tags: [queues]
      summary: Browse its messages
      parameters:
        - {$ref: "#/components/parameters/selector"}
        - {$ref: "#/components/parameters/messageLimit"}
        - {$ref: "#/components/parameters/skip"}
      responses:
        "200": {description: Found., content: {application/json: {schema: {$ref: "#/components/schemas/Messages"}}}}
        default: {$ref: "#/components/responses/Error"}
    post:
      operationId: sendToQueue
      tags: [queues]
      summary: Send a message
      parameters: [{$ref: "#/components/parameters/traceparent"}, {$ref: "#/components/parameters/tracestate"}]
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/NewMessage"}}}}
      responses:
        "200": {description: Done., content: {application/json: {schema: {$ref: "#/components/schemas/Sent"}}}}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/topics:
    get:
      operationId: listTopics
      tags: [topics]
      summary: "The entries, and the topics in use"
      parameters:
        - {$ref: "#/components/parameters/limit"}
        - {$ref: "#/components/parameters/after"}
        - {$ref: "#/components/parameters/pattern"}
        - {$ref: "#/components/parameters/contains"}
        - {$ref: "#/components/parameters/sort"}
      responses:
        "200":
          description: Found.
          content:
            application/json:
              schema:
                type: object
                required: [items, total]
                properties:
                  items: {type: array, items: {$ref: "#/components/schemas/Destination"}}
                  total: {type: integer}
                  next: {type: string}
        default: {$ref: "#/components/responses/Error"}
    post:
      operationId: createTopic
      tags: [topics]
      summary: Declare a topic
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/NewDestination"}}}}
      responses:
        "200": {$ref: "#/components/responses/Changed"}
        default: {$ref: "#/components/responses/Error"}
  "/api/v1/topics/{name}":
    parameters: [{name: name, in: path, required: true, schema: {type: string}}]
    get:
      operationId: getTopic
      tags: [topics]
      summary: One topic
      responses:
        "200": {description: Found., content: {application/json: {schema: {$ref: "#/components/schemas/Destination"}}}}
        default: {$ref: "#/components/responses/Error"}
    patch:
      operationId: changeTopic
      tags: [topics]
      summary: Change its properties
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/PropertyChange"}}}}
      responses:
        "200": {$ref: "#/components/responses/Changed"}
        default: {$ref: "#/components/responses/Error"}
    delete:
      operationId: deleteTopic
      tags: [topics]
      summary: Delete it with its subscriptions
      responses:
        "200": {$ref: "#/components/responses/Changed"}
        default: {$ref: "#/components/responses/Error"}
  "/api/v1/topics/{name}/purge":
    parameters: [{name: name, in: path, required: true, schema: {type: string}}]
    post:
      operationId: purgeTopic
      tags: [topics]
      summary: Discard the waiting messages
      responses:
        "200": {description: Done., content: {application/json: {schema: {$ref: "#/components/schemas/Purged"}}}}
        default: {$ref: "#/components/responses/Error"}
  "/api/v1/topics/{name}/messages":
    parameters: [{name: name, in: path, required: true, schema: {type: string}}]
    post:
      operationId: sendToTopic
      tags: [topics]
      summary: Send a message
      parameters: [{$ref: "#/components/parameters/traceparent"}, {$ref: "#/components/parameters/tracestate"}]
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/NewMessage"}}}}
      responses:
        "200": {description: Done., content: {application/json: {schema: {$ref: "#/components/schemas/Sent"}}}}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/durables:
    get:
      operationId: listDurables
      tags: [durables]
      summary: The durable subscriptions
      parameters:
        - {$ref: "#/components/parameters/limit"}
        - {$ref: "#/components/parameters/after"}
        - {$ref: "#/components/parameters/pattern"}
        - {name: topic, in: query, description: A name with wildcards., schema: {type: string}}
        - {$ref: "#/components/parameters/contains"}
        - {$ref: "#/components/parameters/sort"}
      responses:
        "200":
          description: Found.
          content:
            application/json:
              schema:
                type: object
                required: [items, total]
                properties:
                  items: {type: array, items: {$ref: "#/components/schemas/Durable"}}
                  total: {type: integer}
                  next: {type: string}
        default: {$ref: "#/components/responses/Error"}
    post:
      operationId: createDurable
      tags: [durables]
      summary: Create one
      requestBody:
        content:
          application/json:
            schema:
              type: object
              required: [name, topic]
              properties:
                name: {type: string}
                topic: {type: string}
                clientId: {type: string}
                selector: {type: string}
                noLocal: {type: boolean}
                shared: {type: boolean}
      responses:
        "200": {$ref: "#/components/responses/Changed"}
        default: {$ref: "#/components/responses/Error"}
  "/api/v1/durables/{name}":
    parameters: [{name: name, in: path, required: true, schema: {type: string}}]
    get:
      operationId: getDurable
      tags: [durables]
      summary: One subscription
      parameters: [{$ref: "#/components/parameters/clientId"}]
      responses:
        "200": {description: Found., content: {application/json: {schema: {$ref: "#/components/schemas/Durable"}}}}
        default: {$ref: "#/components/responses/Error"}
    delete:
      operationId: deleteDurable
      tags: [durables]
      summary: Delete it with its messages
      parameters: [{$ref: "#/components/parameters/clientId"}]
      responses:
        "200": {$ref: "#/components/responses/Changed"}
        default: {$ref: "#/components/responses/Error"}
  "/api/v1/durables/{name}/purge":
    parameters: [{name: name, in: path, required: true, schema: {type: string}}]
    post:
      operationId: purgeDurable
      tags: [durables]
      summary: Discard the waiting messages
      parameters: [{$ref: "#/components/parameters/clientId"}]
      responses:
        "200": {description: Done., content: {application/json: {schema: {$ref: "#/components/schemas/Purged"}}}}
        default: {$ref: "#/components/responses/Error"}
  "/api/v1/durables/{name}/move":
    parameters: [{name: name, in: path, required: true, schema: {type: string}}]
    post:
      operationId: moveFromDurable
      tags: [durables]
      summary: Move messages
      parameters: [{$ref: "#/components/parameters/clientId"}]
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/Move"}}}}
      responses:
        "200": {description: Done., content: {application/json: {schema: {$ref: "#/components/schemas/Moved"}}}}
        default: {$ref: "#/components/responses/Error"}
  "/api/v1/durables/{name}/messages":
    parameters: [{name: name, in: path, required: true, schema: {type: string}}]
    get:
      operationId: browseDurable
      tags: [durables]
      summary: Browse its messages
      parameters:
        - {$ref: "#/components/parameters/clientId"}
        - {$ref: "#/components/parameters/selector"}
        - {$ref: "#/components/parameters/messageLimit"}
        - {$ref: "#/components/parameters/skip"}
      responses:
        "200": {description: Found., content: {application/json: {schema: {$ref: "#/components/schemas/Messages"}}}}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/tables:
    get:
      operationId: listTables
      tags: [live data]
      summary: The tables and saved views
      parameters:
        - {$ref: "#/components/parameters/limit"}
        - {$ref: "#/components/parameters/after"}
        - {$ref: "#/components/parameters/contains"}
      responses:
        "200":
          description: Found.
          content:
            application/json:
              schema:
                type: object
                required: [items, total]
                properties:
                  items: {type: array, items: {$ref: "#/components/schemas/Table"}}
                  total: {type: integer}
                  next: {type: string}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/live:
    get:
      operationId: readLive
      tags: [live data]
      summary: A page of a live collection
      parameters:
        - name: topic
          in: query
          required: true
          description: "A table, wildcard, chain, row or view, or sql:SELECT and the rest of a query."
          schema: {type: string}
        - {name: offset, in: query, schema: {type: integer, minimum: 0, default: 0}}
        - {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 500, default: 100}}
      responses:
        "200": {description: Found., content: {application/json: {schema: {$ref: "#/components/schemas/LivePage"}}}}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/bridges:
    get:
      operationId: listBridges
      tags: [bridges and factories]
      summary: The bridges
      parameters:
        - {$ref: "#/components/parameters/contains"}
        - {$ref: "#/components/parameters/limit"}
        - {$ref: "#/components/parameters/after"}
        - {$ref: "#/components/parameters/pattern"}
      responses:
        "200":
          description: Found.
          content:
            application/json:
              schema:
                type: object
                required: [items, total]
                properties:
                  items: {type: array, items: {$ref: "#/components/schemas/Bridge"}}
                  total: {type: integer}
                  next: {type: string}
        default: {$ref: "#/components/responses/Error"}
    post:
      operationId: createBridge
      tags: [bridges and factories]
      summary: Create a bridge
      requestBody:
        content:
          application/json:
            schema:
              type: object
              required: [source, target]
              properties:
                source: {$ref: "#/components/schemas/Address"}
                target: {$ref: "#/components/schemas/Address"}
                selector: {type: string}
                onFull: {type: string, enum: [fail, drop]}
      responses:
        "200": {$ref: "#/components/responses/Changed"}
        default: {$ref: "#/components/responses/Error"}
  "/api/v1/bridges/{source}/{target}":
    parameters:
      - {name: source, in: path, required: true, schema: {type: string}}
      - {name: target, in: path, required: true, schema: {type: string}}
    delete:
      operationId: deleteBridge
      tags: [bridges and factories]
      summary: "Delete a bridge; each end is queue:NAME or topic:NAME"
      responses:
        "200": {$ref: "#/components/responses/Changed"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/factories:
    get:
      operationId: listFactories
      tags: [bridges and factories]
      summary: The factories
      parameters:
        - {$ref: "#/components/parameters/limit"}
        - {$ref: "#/components/parameters/after"}
        - {$ref: "#/components/parameters/pattern"}
      responses:
        "200":
          description: Found.
          content:
            application/json:
              schema:
                type: object
                required: [items, total]
                properties:
                  items: {type: array, items: {$ref: "#/components/schemas/Factory"}}
                  total: {type: integer}
                  next: {type: string}
        default: {$ref: "#/components/responses/Error"}
    post:
      operationId: createFactory
      tags: [bridges and factories]
      summary: Create a factory
      requestBody:
        content:
          application/json:
            schema:
              type: object
              required: [name, url]
              properties:
                name: {type: string}
                url: {type: string}
                xa: {type: boolean}
                clientId: {type: string}
      responses:
        "200": {$ref: "#/components/responses/Changed"}
        default: {$ref: "#/components/responses/Error"}
  "/api/v1/factories/{name}":
    parameters: [{name: name, in: path, required: true, schema: {type: string}}]
    get:
      operationId: getFactory
      tags: [bridges and factories]
      summary: One factory
      responses:
        "200": {description: Found., content: {application/json: {schema: {$ref: "#/components/schemas/Factory"}}}}
        default: {$ref: "#/components/responses/Error"}
    delete:
      operationId: deleteFactory
      tags: [bridges and factories]
      summary: Delete a factory
      responses:
        "200": {$ref: "#/components/responses/Changed"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/users:
    get:
      operationId: listUsers
      tags: [users and rights]
      summary: The users
      parameters:
        - {$ref: "#/components/parameters/contains"}
        - {$ref: "#/components/parameters/limit"}
        - {$ref: "#/components/parameters/after"}
        - {$ref: "#/components/parameters/pattern"}
      responses:
        "200":
          description: Found.
          content:
            application/json:
              schema:
                type: object
                required: [items, total]
                properties:
                  items: {type: array, items: {$ref: "#/components/schemas/User"}}
                  total: {type: integer}
                  next: {type: string}
        default: {$ref: "#/components/responses/Error"}
    post:
      operationId: createUser
      tags: [users and rights]
      summary: Create a user
      requestBody:
        content:
          application/json:
            schema:
              type: object
              required: [name]
              properties:
                name: {type: string}
                password: {type: string}
                description: {type: string}
      responses:
        "200": {$ref: "#/components/responses/Changed"}
        default: {$ref: "#/components/responses/Error"}
  "/api/v1/users/{name}":
    parameters: [{name: name, in: path, required: true, schema: {type: string}}]
    get:
      operationId: getUser
      tags: [users and rights]
      summary: One user
      responses:
        "200": {description: Found., content: {application/json: {schema: {$ref: "#/components/schemas/User"}}}}
        default: {$ref: "#/components/responses/Error"}
    patch:
      operationId: changeUser
      tags: [users and rights]
      summary: Change a user
      requestBody:
        content:
          application/json:
            schema: {type: object, properties: {password: {type: string}, description: {type: string}}}
      responses:
        "200": {$ref: "#/components/responses/Changed"}
        default: {$ref: "#/components/responses/Error"}
    delete:
      operationId: deleteUser
      tags: [users and rights]
      summary: Delete a user
      responses:
        "200": {$ref: "#/components/responses/Changed"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/groups:
    get:
      operationId: listGroups
      tags: [users and rights]
      summary: The groups
      parameters:
        - {$ref: "#/components/parameters/contains"}
        - {$ref: "#/components/parameters/limit"}
        - {$ref: "#/components/parameters/after"}
        - {$ref: "#/components/parameters/pattern"}
      responses:
        "200":
          description: Found.
          content:
            application/json:
              schema:
                type: object
                required: [items, total]
                properties:
                  items: {type: array, items: {$ref: "#/components/schemas/Group"}}
                  total: {type: integer}
                  next: {type: string}
        default: {$ref: "#/components/responses/Error"}
    post:
      operationId: createGroup
      tags: [users and rights]
      summary: Create a group
      requestBody:
        content:
          application/json:
            schema: {type: object, required: [name], properties: {name: {type: string}, description: {type: string}}}
      responses:
        "200": {$ref: "#/components/responses/Changed"}
        default: {$ref: "#/components/responses/Error"}
  "/api/v1/groups/{name}":
    parameters: [{name: name, in: path, required: true, schema: {type: string}}]
    get:
      operationId: getGroup
      tags: [users and rights]
      summary: One group
      responses:
        "200": {description: Found., content: {application/json: {schema: {$ref: "#/components/schemas/Group"}}}}
        default: {$ref: "#/components/responses/Error"}
    patch:
      operationId: changeGroup
      tags: [users and rights]
      summary: Change a group
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                add: {type: array, items: {type: string}}
                remove: {type: array, items: {type: string}}
                description: {type: string}
      responses:
        "200": {$ref: "#/components/responses/Changed"}
        default: {$ref: "#/components/responses/Error"}
    delete:
      operationId: deleteGroup
      tags: [users and rights]
      summary: Delete a group
      responses:
        "200": {$ref: "#/components/responses/Changed"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/grants:
    get:
      operationId: listGrants
      tags: [users and rights]
      summary: The granted rights
      parameters:
        - {$ref: "#/components/parameters/contains"}
        - {$ref: "#/components/parameters/limit"}
        - {$ref: "#/components/parameters/after"}
        - {$ref: "#/components/parameters/pattern"}
        - {name: user, in: query, schema: {type: string}}
        - {name: group, in: query, schema: {type: string}}
        - {name: destination, in: query, schema: {$ref: "#/components/schemas/Address"}}
      responses:
        "200":
          description: Found.
          content:
            application/json:
              schema:
                type: object
                required: [items, total]
                properties:
                  items: {type: array, items: {$ref: "#/components/schemas/Grant"}}
                  total: {type: integer}
                  next: {type: string}
        default: {$ref: "#/components/responses/Error"}
    post:
      operationId: grantRights
      tags: [users and rights]
      summary: Grant rights
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/Rights"}}}}
      responses:
        "200": {$ref: "#/components/responses/Changed"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/grants/revoke:
    post:
      operationId: revokeRights
      tags: [users and rights]
      summary: Revoke rights
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/Rights"}}}}
      responses:
        "200": {$ref: "#/components/responses/Changed"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/roles:
    get:
      operationId: listRoles
      tags: [users and rights]
      summary: The granted admin roles
      parameters:
        - {$ref: "#/components/parameters/contains"}
        - {$ref: "#/components/parameters/limit"}
        - {$ref: "#/components/parameters/after"}
      responses:
        "200":
          description: Found.
          content:
            application/json:
              schema:
                type: object
                required: [items, total]
                properties:
                  items: {type: array, items: {$ref: "#/components/schemas/Role"}}
                  total: {type: integer}
                  next: {type: string}
        default: {$ref: "#/components/responses/Error"}
    post:
      operationId: grantRole
      tags: [users and rights]
      summary: Grant a role
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/RoleChange"}}}}
      responses:
        "200": {$ref: "#/components/responses/Changed"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/roles/revoke:
    post:
      operationId: revokeRole
      tags: [users and rights]
      summary: Revoke a role
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/RoleChange"}}}}
      responses:
        "200": {$ref: "#/components/responses/Changed"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/connections:
    get:
      operationId: listConnections
      tags: [clients]
      summary: The connections
      parameters:
        - {$ref: "#/components/parameters/contains"}
        - {$ref: "#/components/parameters/limit"}
        - {$ref: "#/components/parameters/after"}
        - {$ref: "#/components/parameters/pattern"}
        - {name: ids, in: query, description: "Only these, joined by commas.", schema: {type: string}}
      responses:
        "200":
          description: Found.
          content:
            application/json:
              schema:
                type: object
                required: [items, total]
                properties:
                  items: {type: array, items: {$ref: "#/components/schemas/Connection"}}
                  total: {type: integer}
                  next: {type: string}
        default: {$ref: "#/components/responses/Error"}
  "/api/v1/connections/{id}":
    parameters: [{name: id, in: path, required: true, schema: {type: string}}]
    delete:
      operationId: closeConnection
      tags: [clients]
      summary: Close a connection
      responses:
        "200": {$ref: "#/components/responses/Changed"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/consumers:
    get:
      operationId: listConsumers
      tags: [clients]
      summary: The consumers
      parameters:
        - {$ref: "#/components/parameters/contains"}
        - {name: destination, in: query, description: Keeps those of exactly this one., schema: {$ref: "#/components/schemas/Address"}}
        - {name: subscription, in: query, description: Keeps those of a subscription with this name., schema: {type: string}}
        - {$ref: "#/components/parameters/limit"}
        - {$ref: "#/components/parameters/after"}
        - {$ref: "#/components/parameters/pattern"}
        - {name: connection, in: query, schema: {type: string}}
        - {name: user, in: query, schema: {type: string}}
      responses:
        "200":
          description: Found.
          content:
            application/json:
              schema:
                type: object
                required: [items, total]
                properties:
                  items: {type: array, items: {$ref: "#/components/schemas/Consumer"}}
                  total: {type: integer}
                  next: {type: string}
        default: {$ref: "#/components/responses/Error"}
  "/api/v1/consumers/{id}":
    parameters: [{name: id, in: path, required: true, schema: {type: string}}]
    delete:
      operationId: closeConsumer
      tags: [clients]
      summary: Close a consumer
      responses:
        "200": {$ref: "#/components/responses/Changed"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/branches:
    get:
      operationId: listBranches
      tags: [clients]
      summary: The prepared XA branches
      parameters: [{$ref: "#/components/parameters/limit"}, {$ref: "#/components/parameters/after"}]
      responses:
        "200":
          description: Found.
          content:
            application/json:
              schema:
                type: object
                required: [items, total]
                properties:
                  items: {type: array, items: {$ref: "#/components/schemas/Branch"}}
                  total: {type: integer}
                  next: {type: string}
        default: {$ref: "#/components/responses/Error"}
  "/api/v1/branches/{id}/commit":
    parameters: [{name: id, in: path, required: true, schema: {type: string}}]
    post:
      operationId: commitBranch
      tags: [clients]
      summary: Commit a branch
      responses:
        "200": {$ref: "#/components/responses/Changed"}
        default: {$ref: "#/components/responses/Error"}
  "/api/v1/branches/{id}/rollback":
    parameters: [{name: id, in: path, required: true, schema: {type: string}}]
    post:
      operationId: rollBackBranch
      tags: [clients]
      summary: Roll a branch back
      responses:
        "200": {$ref: "#/components/responses/Changed"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/cluster:
    get:
      operationId: getCluster
      tags: [cluster]
      summary: "The cluster as this node sees it. Every node answers, and a single broker with 404"
      responses:
        "200": {description: Found., content: {application/json: {schema: {$ref: "#/components/schemas/Cluster"}}}}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/cluster/members:
    post:
      operationId: addMember
      tags: [cluster]
      summary: "Add a running node, and answer once it votes"
      requestBody:
        content:
          application/json:
            schema:
              type: object
              required: [member]
              properties:
                member: {type: string, examples: ["d=mq4:7300"]}
      responses:
        "200": {$ref: "#/components/responses/Changed"}
        default: {$ref: "#/components/responses/Error"}
  "/api/v1/cluster/members/{name}":
    parameters: [{name: name, in: path, required: true, schema: {type: string}}]
    delete:
      operationId: removeMember
      tags: [cluster]
      summary: Remove a member other than the leader
      responses:
        "200": {$ref: "#/components/responses/Changed"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/cluster/transfer:
    post:
      operationId: transferLead
      tags: [cluster]
      summary: "Hand the lead to a member, or else to the fittest"
      requestBody:
        content:
          application/json:
            schema: {type: object, properties: {to: {type: string}}}
      responses:
        "200":
          description: Done.
          content:
            application/json:
              schema:
                type: object
                required: [leader, warnings]
                properties:
                  leader: {type: string}
                  warnings: {type: array, items: {type: string}}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/backups:
    post:
      operationId: beginBackup
      tags: [backups]
      summary: Begin a backup
      responses:
        "200":
          description: Done.
          content:
            application/json:
              schema:
                type: object
                required: [id, files, warnings]
                properties:
                  id: {type: string}
                  files:
                    type: array
                    items:
                      type: object
                      required: [name, bytes]
                      properties:
                        name: {type: string}
                        bytes: {type: integer}
                  warnings: {type: array, items: {type: string}}
        default: {$ref: "#/components/responses/Error"}
  "/api/v1/backups/{id}/read":
    parameters: [{name: id, in: path, required: true, schema: {type: string}}]
    post:
      operationId: readBackup
      tags: [backups]
      summary: One MiB of a file
      requestBody:
        content:
          application/json:
            schema:
              type: object
              required: [file]
              properties:
                file: {type: string}
                part: {type: integer, minimum: 1, default: 1}
      responses:
        "200":
          description: Done.
          content: {application/octet-stream: {schema: {type: string, contentMediaType: application/octet-stream}}}
        default: {$ref: "#/components/responses/Error"}
  "/api/v1/backups/{id}":
    parameters: [{name: id, in: path, required: true, schema: {type: string}}]
    delete:
      operationId: endBackup
      tags: [backups]
      summary: End a backup
      responses:
        "200": {$ref: "#/components/responses/Changed"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/sessions:
    post:
      operationId: signIn
      tags: [console]
      summary: "Sign in, for a bearer token"
      security: []
      requestBody:
        content:
          application/json:
            schema:
              type: object
              description: "Either user and password, or the secret of a link."
              properties:
                user: {type: string}
                password: {type: string}
                link: {type: string}
      responses:
        "200":
          description: Done.
          content:
            application/json:
              schema:
                type: object
                required: [user, role, token, expiresAt]
                properties:
                  user: {type: string}
                  role: {type: string, enum: [viewer, administrator]}
                  token: {type: string}
                  expiresAt: {type: string, format: date-time}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/sessions/current:
    get:
      operationId: getSession
      tags: [console]
      summary: Who is calling
      responses:
        "200":
          description: Found.
          content:
            application/json:
              schema:
                type: object
                required: [user, role]
                properties:
                  user: {type: string}
                  role: {type: string, enum: [viewer, administrator]}
        default: {$ref: "#/components/responses/Error"}
    delete:
      operationId: signOut
      tags: [console]
      summary: End the session whose token is given
      responses:
        "200": {description: Done., content: {application/json: {schema: {type: object, properties: {}}}}}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/links:
    post:
      operationId: createLink
      tags: [console]
      summary: Make a link that signs in once
      responses:
        "200":
          description: Done.
          content:
            application/json:
              schema:
                type: object
                required: [path, expiresAt]
                properties:
                  path: {type: string}
                  expiresAt: {type: string, format: date-time}
        default: {$ref: "#/components/responses/Error"}
  /:
    get:
      operationId: getConsole
      tags: [console]
      summary: The console's page
      security: []
      responses:
        "200": {description: Found., content: {text/html: {schema: {type: string}}}}
        default: {$ref: "#/components/responses/Error"}
  "/console/{file}":
    parameters: [{name: file, in: path, required: true, schema: {type: string}}]
    get:
      operationId: getConsoleFile
      tags: [console]
      summary: A file of the console
      security: []
      responses:
        "200": {description: Found., content: {"*/*": {schema: {type: string}}}}
        default: {$ref: "#/components/responses/Error"}
  "/console/{folder}/{file}":
    parameters:
      - {name: folder, in: path, required: true, schema: {type: string}}
      - {name: file, in: path, required: true, schema: {type: string}}
    get:
      operationId: getConsoleFileInFolder
      tags: [console]
      summary: A file of the console
      security: []
      responses:
        "200": {description: Found., content: {"*/*": {schema: {type: string}}}}
        default: {$ref: "#/components/responses/Error"}
  /v1/tenant:
    get:
      operationId: listTenants
      tags: [tenants]
      summary: The tenants
      responses:
        "200":
          description: Found.
          content:
            application/json:
              schema:
                type: object
                required: [tenants]
                properties:
                  tenants:
                    type: array
                    items:
                      type: object
                      required: [tenant_id, register_hosts]
                      properties:
                        tenant_id: {type: string}
                        register_hosts: {type: boolean}
        default: {$ref: "#/components/responses/Error"}
    post:
      operationId: createTenant
      tags: [tenants]
      summary: Create a tenant
      requestBody:
        content:
          application/json:
            schema:
              type: object
              required: [tenant_id]
              properties:
                tenant_id: {type: string}
                register_hosts: {type: boolean}
      responses:
        "201": {description: Done., content: {application/json: {schema: {$ref: "#/components/schemas/Tenant"}}}}
        default: {$ref: "#/components/responses/Error"}
  "/v1/tenant/{tenant}":
    parameters: [{name: tenant, in: path, required: true, schema: {type: string}}]
    get:
      operationId: getTenant
      tags: [tenants]
      summary: One tenant
      responses:
        "200": {description: Found., content: {application/json: {schema: {$ref: "#/components/schemas/Tenant"}}}}
        default: {$ref: "#/components/responses/Error"}
    put:
      operationId: changeTenant
      tags: [tenants]
      summary: Change a tenant
      requestBody:
        content: {application/json: {schema: {type: object, properties: {register_hosts: {type: boolean}}}}}
      responses:
        "200": {description: Done., content: {application/json: {schema: {$ref: "#/components/schemas/Tenant"}}}}
        default: {$ref: "#/components/responses/Error"}
    delete:
      operationId: deleteTenant
      tags: [tenants]
      summary: Delete a tenant with its index
      responses:
        "200": {description: Done., content: {application/json: {schema: {type: object, properties: {}}}}}
        default: {$ref: "#/components/responses/Error"}
  "/v1/tenant/{tenant}/token":
    parameters: [{name: tenant, in: path, required: true, schema: {type: string}}]
    get:
      operationId: getToken
      tags: [tenants]
      summary: Its message token
      responses:
        "200":
          description: Found.
          content:
            application/json:
              schema: {type: object, required: [token], properties: {token: {$ref: "#/components/schemas/Token"}}}
        default: {$ref: "#/components/responses/Error"}
    post:
      operationId: rotateToken
      tags: [tenants]
      summary: Make a new token
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                invalidate_now: {type: boolean}
                token: {type: object, properties: {invalidate_now: {type: boolean}}}
      responses:
        "201":
          description: Done.
          content:
            application/json:
              schema: {type: object, required: [token], properties: {token: {$ref: "#/components/schemas/Token"}}}
        default: {$ref: "#/components/responses/Error"}
    head:
      operationId: checkToken
      tags: [tenants]
      summary: Check a message token
      security: [{messageToken: []}, {bearer: []}, {basic: []}]
      responses:
        "200": {description: Found.}
        default: {$ref: "#/components/responses/Error"}
  "/v1/tenant/{tenant}/hosts":
    parameters: [{name: tenant, in: path, required: true, schema: {type: string}}]
    get:
      operationId: listHosts
      tags: [tenants]
      summary: Its hosts
      responses:
        "200":
          description: Found.
          content:
            application/json:
              schema:
                type: object
                required: [hosts]
                properties:
                  hosts: {type: array, items: {$ref: "#/components/schemas/Host"}}
        default: {$ref: "#/components/responses/Error"}
    post:
      operationId: createHost
      tags: [tenants]
      summary: Create a host
      requestBody:
        content:
          application/json:
            schema:
              type: object
              required: [hostname]
              properties:
                hostname: {type: string}
                ip_address_v4: {type: [string, "null"]}
                ip_address_v6: {type: [string, "null"]}
                profile_id: {type: [integer, "null"]}
      responses:
        "201":
          description: Done.
          content:
            application/json:
              schema: {type: object, required: [host], properties: {host: {$ref: "#/components/schemas/Host"}}}
        default: {$ref: "#/components/responses/Error"}
  "/v1/tenant/{tenant}/hosts/{number}":
    parameters:
      - {name: tenant, in: path, required: true, schema: {type: string}}
      - {name: number, in: path, required: true, schema: {type: integer}}
    get:
      operationId: getHost
      tags: [tenants]
      summary: One host
      responses:
        "200":
          description: Found.
          content:
            application/json:
              schema: {type: object, required: [host], properties: {host: {$ref: "#/components/schemas/Host"}}}
        default: {$ref: "#/components/responses/Error"}
    put:
      operationId: changeHost
      tags: [tenants]
      summary: Change the fields that are named
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                hostname: {type: string}
                ip_address_v4: {type: [string, "null"]}
                ip_address_v6: {type: [string, "null"]}
                profile_id: {type: [integer, "null"]}
      responses:
        "200":
          description: Done.
          content:
            application/json:
              schema: {type: object, required: [host], properties: {host: {$ref: "#/components/schemas/Host"}}}
        default: {$ref: "#/components/responses/Error"}
    delete:
      operationId: deleteHost
      tags: [tenants]
      summary: Delete a host
      responses:
        "200": {description: Done., content: {application/json: {schema: {type: object, properties: {}}}}}
        default: {$ref: "#/components/responses/Error"}
  "/v1/tenant/{tenant}/profiles":
    parameters: [{name: tenant, in: path, required: true, schema: {type: string}}]
    get:
      operationId: listProfiles
      tags: [tenants]
      summary: Its profiles
      responses:
        "200":
          description: Found.
          content:
            application/json:
              schema:
                type: object
                required: [profiles]
                properties:
                  profiles: {type: array, items: {$ref: "#/components/schemas/Profile"}}
        default: {$ref: "#/components/responses/Error"}
    post:
      operationId: createProfile
      tags: [tenants]
      summary: Create a profile
      requestBody:
        content:
          application/json:
            schema:
              type: object
              required: [name]
              properties:
                name: {type: string}
                event_producer_ids: {type: array, items: {type: integer}}
      responses:
        "201":
          description: Done.
          content:
            application/json:
              schema: {type: object, required: [profile], properties: {profile: {$ref: "#/components/schemas/Profile"}}}
        default: {$ref: "#/components/responses/Error"}
  "/v1/tenant/{tenant}/profiles/{number}":
    parameters:
      - {name: tenant, in: path, required: true, schema: {type: string}}
      - {name: number, in: path, required: true, schema: {type: integer}}
    get:
      operationId: getProfile
      tags: [tenants]
      summary: One profile
      responses:
        "200":
          description: Found.
          content:
            application/json:
              schema: {type: object, required: [profile], properties: {profile: {$ref: "#/components/schemas/Profile"}}}
        default: {$ref: "#/components/responses/Error"}
    put:
      operationId: changeProfile
      tags: [tenants]
      summary: Change the fields that are named
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                name: {type: string}
                event_producer_ids: {type: array, items: {type: integer}}
      responses:
        "200":
          description: Done.
          content:
            application/json:
              schema: {type: object, required: [profile], properties: {profile: {$ref: "#/components/schemas/Profile"}}}
        default: {$ref: "#/components/responses/Error"}
    delete:
      operationId: deleteProfile
      tags: [tenants]
      summary: Delete a profile
      responses:
        "200": {description: Done., content: {application/json: {schema: {type: object, properties: {}}}}}
        default: {$ref: "#/components/responses/Error"}
  "/v1/tenant/{tenant}/producers":
    parameters: [{name: tenant, in: path, required: true, schema: {type: string}}]
    get:
      operationId: listProducers
      tags: [tenants]
      summary: Its producers
      responses:
        "200":
          description: Found.
          content:
            application/json:
              schema:
                type: object
                required: [event_producers]
                properties:
                  event_producers: {type: array, items: {$ref: "#/components/schemas/Producer"}}
        default: {$ref: "#/components/responses/Error"}
    post:
      operationId: createProducer
      tags: [tenants]
      summary: Create a producer
      requestBody:
        content:
          application/json:
            schema:
              type: object
              required: [name]
              properties:
                name: {type: string}
                pattern: {type: string}
                durable: {type: boolean}
                encrypted: {type: boolean}
      responses:
        "201":
          description: Done.
          content:
            application/json:
              schema:
                type: object
                required: [event_producer]
                properties:
                  event_producer: {$ref: "#/components/schemas/Producer"}
        default: {$ref: "#/components/responses/Error"}
  "/v1/tenant/{tenant}/producers/{number}":
    parameters:
      - {name: tenant, in: path, required: true, schema: {type: string}}
      - {name: number, in: path, required: true, schema: {type: integer}}
    get:
      operationId: getProducer
      tags: [tenants]
      summary: One producer
      responses:
        "200":
          description: Found.
          content:
            application/json:
              schema:
                type: object
                required: [event_producer]
                properties:
                  event_producer: {$ref: "#/components/schemas/Producer"}
        default: {$ref: "#/components/responses/Error"}
    put:
      operationId: changeProducer
      tags: [tenants]
      summary: Change the fields that are named
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                name: {type: string}
                pattern: {type: string}
                durable: {type: boolean}
                encrypted: {type: boolean}
      responses:
        "200":
          description: Done.
          content:
            application/json:
              schema:
                type: object
                required: [event_producer]
                properties:
                  event_producer: {$ref: "#/components/schemas/Producer"}
        default: {$ref: "#/components/responses/Error"}
    delete:
      operationId: deleteProducer
      tags: [tenants]
      summary: Delete a producer
      responses:
        "200": {description: Done., content: {application/json: {schema: {type: object, properties: {}}}}}
        default: {$ref: "#/components/responses/Error"}
  "/v1/tenant/{tenant}/publish":
    parameters: [{name: tenant, in: path, required: true, schema: {type: string}}]
    post:
      operationId: publishEvents
      tags: [events]
      summary: Publish one event or a batch
      security: [{messageToken: []}]
      parameters:
        - {name: Idempotency-Key, in: header, schema: {type: string, maxLength: 255}}
        - {name: Content-Encoding, in: header, schema: {type: string, enum: [identity, gzip]}}
        - {$ref: "#/components/parameters/traceparent"}
        - {$ref: "#/components/parameters/tracestate"}
      requestBody:
        content:
          application/json:
            schema:
              anyOf:
                - {$ref: "#/components/schemas/Event"}
                - type: object
                  required: [log_message]
                  properties:
                    log_message: {$ref: "#/components/schemas/Event"}
                - {type: array, items: {type: object}}
          application/x-ndjson: {schema: {type: string}}
      responses:
        "200":
          description: A batch was read.
          content:
            application/json:
              schema:
                type: object
                required: [accepted, rejected, jobs]
                properties:
                  accepted: {type: integer}
                  rejected:
                    type: array
                    items:
                      type: object
                      required: [index, field, error]
                      properties:
                        index: {type: integer}
                        field: {type: string}
                        error: {type: string}
                  jobs:
                    type: array
                    items:
                      type: object
                      required: [index, job_id, job_status_uri]
                      properties:
                        index: {type: integer}
                        job_id: {type: string}
                        job_status_uri: {type: string}
        "202":
          description: One event of a durable producer is stored.
          content:
            application/json:
              schema:
                type: object
                required: [job_id, job_status_uri]
                properties:
                  job_id: {type: string}
                  job_status_uri: {type: string}
        "204": {description: One event is stored.}
        default:
          description: "A refusal. For one bad event, it lists the faults."
          content:
            application/json:
              schema:
                type: object
                required: [error]
                properties:
                  error: {type: string}
                  field: {type: string}
                  faults:
                    type: array
                    items:
                      type: object
                      required: [field, error]
                      properties:
                        field: {type: string}
                        error: {type: string}
  "/v1/tenant/{tenant}/jobs/{id}":
    parameters:
      - {name: tenant, in: path, required: true, schema: {type: string}}
      - {name: id, in: path, required: true, schema: {type: string}}
    get:
      operationId: getJob
      tags: [events]
      summary: How far an event has come
      security: []
      responses:
        "200":
          description: Found.
          content:
            application/json:
              schema:
                type: object
                required: [job_id, status, stored, indexed]
                properties:
                  job_id: {type: string}
                  status: {type: string, enum: [routed, stored, indexed]}
                  stored: {type: boolean}
                  indexed: {type: boolean}
        default: {$ref: "#/components/responses/Error"}
  "/v1/tenant/{tenant}/rejects":
    parameters: [{name: tenant, in: path, required: true, schema: {type: string}}]
    get:
      operationId: listRejects
      tags: [events]
      summary: The latest rejected events
      responses:
        "200":
          description: Found.
          content:
            application/json:
              schema:
                type: object
                required: [total, rejects]
                properties:
                  total: {type: integer}
                  rejects:
                    type: array
                    items:
                      type: object
                      required: [time, source, peer, field, error, excerpt]
                      properties:
                        time: {type: string, format: date-time}
                        source: {type: string}
                        peer: {type: string}
                        field: {type: string}
                        error: {type: string}
                        excerpt: {type: string}
        default: {$ref: "#/components/responses/Error"}
  "/v1/tenant/{tenant}/events":
    parameters: [{name: tenant, in: path, required: true, schema: {type: string}}]
    get:
      operationId: searchEvents
      tags: [events]
      summary: "Search, latest first"
      parameters:
        - {$ref: "#/components/parameters/q"}
        - {$ref: "#/components/parameters/from"}
        - {$ref: "#/components/parameters/to"}
        - {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 1000, default: 100}}
        - {$ref: "#/components/parameters/after"}
      responses:
        "200":
          description: Found.
          content:
            application/json:
              schema:
                type: object
                required: [total, events]
                properties:
                  total: {type: integer}
                  events: {type: array, items: {$ref: "#/components/schemas/Event"}}
                  next: {type: string}
        default: {$ref: "#/components/responses/Error"}
  "/v1/tenant/{tenant}/events/counts":
    parameters: [{name: tenant, in: path, required: true, schema: {type: string}}]
    get:
      operationId: countEvents
      tags: [events]
      summary: "Count by time, and by the values of a field"
      parameters:
        - {$ref: "#/components/parameters/q"}
        - {$ref: "#/components/parameters/from"}
        - {$ref: "#/components/parameters/to"}
        - {name: interval, in: query, description: "Such as 500ms, 30s, 5min, 1h or 7d.", schema: {type: string}}
        - {name: by, in: query, description: A field's path., schema: {type: string}}
        - {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 1000, default: 20}}
      responses:
        "200":
          description: Found.
          content:
            application/json:
              schema:
                type: object
                required: [total, interval_ms, times]
                properties:
                  total: {type: integer}
                  interval_ms: {type: integer}
                  times:
                    type: array
                    items:
                      type: object
                      required: [time, count]
                      properties:
                        time: {type: string, format: date-time}
                        count: {type: integer}
                  values:
                    type: array
                    items:
                      type: object
                      required: [value, count]
                      properties:
                        value: {type: string}
                        count: {type: integer}
        default: {$ref: "#/components/responses/Error"}
  /v1/schemas/client-message:
    get:
      operationId: getClientMessageSchema
      tags: [events]
      summary: The client message as JSON Schema
      security: []
      responses:
        "200": {description: Found., content: {application/schema+json: {schema: {type: object}}}}
        default: {$ref: "#/components/responses/Error"}
  /v1/schemas/worker-message:
    get:
      operationId: getWorkerMessageSchema
      tags: [events]
      summary: The worker message as JSON Schema
      security: []
      responses:
        "200": {description: Found., content: {application/schema+json: {schema: {type: object}}}}
        default: {$ref: "#/components/responses/Error"}
components:
  securitySchemes:
    bearer:
      type: http
      scheme: bearer
      description: "The content of admin.token in the data folder, or a session's token."
    basic: {type: http, scheme: basic}
    messageToken: {type: apiKey, in: header, name: MESSAGE-TOKEN}
  parameters:
    limit: {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 10000, default: 1000}}
    after: {name: after, in: query, description: The next of the page before., schema: {type: string}}
    pattern: {name: pattern, in: query, description: A name with wildcards., schema: {type: string}}
    contains:
      name: contains
      in: query
      description: "A part of the name, in any letter case."
      schema: {type: string}
    sort: {name: sort, in: query, schema: {type: string, enum: [name, pendingMessages, oldestMs, consumers]}}
    clientId:
      name: clientId
      in: query
      description: Needed only if several subscriptions have the name.
      schema: {type: string}
    selector: {name: selector, in: query, schema: {type: string}}
    skip: {name: skip, in: query, schema: {type: integer, minimum: 0, maximum: 100000, default: 0}}
    messageLimit: {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 200, default: 50}}
    traceparent:
      name: traceparent
      in: header
      description: "W3C trace context, which becomes a property."
      schema: {type: string}
    tracestate: {name: tracestate, in: header, schema: {type: string}}
    q: {name: q, in: query, description: The query., schema: {type: string}}
    from: {name: from, in: query, schema: {type: string, format: date-time}}
    to: {name: to, in: query, schema: {type: string, format: date-time}}
  responses:
    Changed: {description: Done., content: {application/json: {schema: {$ref: "#/components/schemas/Changed"}}}}
    Error:
      description: "A refusal, with its cause."
      content: {application/json: {schema: {$ref: "#/components/schemas/Error"}}}
  schemas:
    Error: {type: object, required: [error], properties: {error: {type: string}}}
    Address: {type: string, pattern: "^(queue|topic):", examples: ["queue:orders"]}
    Changed:
      type: object
      description: A change that is synced and in force.
      required: [warnings]
      properties:
        warnings: {type: array, items: {type: string}}
    Counts:
      type: object
      description: Since the start.
      required: [added, consumed, expired, discarded, deadLettered, purged, refused, reliableDropped, bridgeDropped]
      properties:
        added: {type: integer}
        consumed: {type: integer}
        expired: {type: integer}
        discarded: {type: integer}
        deadLettered: {type: integer}
        purged: {type: integer}
        refused: {type: integer}
        reliableDropped: {type: integer}
        bridgeDropped: {type: integer}
    Server:
      type: object
      required: [version, startedAt, uptimeMs, urls, dataFolder, authorization, queues, topics, durables, connections, sessions, consumers, preparedBranches, pendingMessages, pendingBytes, counts, limits, limitHits, syslog]
      properties:
        version: {type: string}
        startedAt: {type: string, format: date-time}
        uptimeMs: {type: integer}
        node: {type: string, description: Its name in a cluster.}
        urls: {type: array, items: {type: string}}
        dataFolder: {type: string}
        authorization: {type: boolean}
        queues: {type: integer}
        topics: {type: integer}
        durables: {type: integer}
        connections: {type: integer}
        sessions: {type: integer}
        consumers: {type: integer}
        preparedBranches: {type: integer}
        pendingMessages: {type: integer}
        pendingBytes: {type: integer}
        counts: {$ref: "#/components/schemas/Counts"}
        limits:
          type: object
          required: [maxConnections, maxSessions, maxConsumers, maxDestinations, maxTransactionMessages]
          properties:
            maxConnections: {type: integer}
            maxSessions: {type: integer}
            maxConsumers: {type: integer}
            maxDestinations: {type: integer}
            maxTransactionMessages: {type: integer}
        limitHits: {type: object, additionalProperties: {type: integer}}
        syslog: {type: object, additionalProperties: {type: integer}}
    Sample:
      type: object
      required: [at, addedPerSecond, consumedPerSecond, liveUpdatesPerSecond, eventsPerSecond, pendingMessages, pendingBytes, connections, heapUsedBytes, heapMaxBytes, diskUsedBytes, diskFreeBytes]
      properties:
        at: {type: integer, description: Milliseconds since the epoch.}
        addedPerSecond: {type: integer}
        consumedPerSecond: {type: integer}
        liveUpdatesPerSecond: {type: integer}
        eventsPerSecond: {type: integer}
        pendingMessages: {type: integer}
        pendingBytes: {type: integer}
        connections: {type: integer}
        heapUsedBytes: {type: integer}
        heapMaxBytes: {type: integer}
        diskUsedBytes: {type: integer}
        diskFreeBytes: {type: integer}
        syncMeanMs: {type: number}
        syncMaxMs: {type: number}
    Cluster:
      type: object
      required: [id, node, term, leaderChanges, nodes]
      properties:
        id: {type: string}
        node: {type: string, description: The node that answers.}
        leader: {type: string}
        term: {type: integer}
        leaderChanges: {type: integer}
        nodes:
          type: array
          items:
            type: object
            required: [name, address, role, member, lagEntries, silentMs, diskHasRoom, urls, differences]
            properties:
              name: {type: string}
              address: {type: string}
              role: {type: string, enum: [leader, follower, joining, rebuilding, starting, waiting, unreachable]}
              member: {type: boolean}
              lagEntries: {type: integer}
              silentMs: {type: integer}
              diskHasRoom: {type: boolean}
              note: {type: string}
              urls: {type: array, items: {type: string}}
              http: {type: string}
              differences: {type: array, items: {type: string}}
    Concern:
      type: object
      required: [kind, severity, text]
      properties:
        kind:
          type: string
          description: "Such as noConsumer, blockedProducer, deadLetters, staleTable, certificate or disk."
        severity: {type: string, enum: [critical, warning]}
        text: {type: string}
        destination: {$ref: "#/components/schemas/Address"}
        durable: {type: string}
        clientId: {type: string}
        table: {type: string}
        tenant: {type: string}
    Health:
      type: object
      required: [status, text, warnings]
      properties:
        status: {type: string, enum: [recovering, serving, stopping, stuck, following, joining, rebuilding, waiting]}
        node: {type: string, description: Its name in a cluster.}
        leader: {type: string}
        text: {type: string}
        warnings: {type: array, items: {type: string}}
    Declaration:
      type: object
      description: "Each type takes only its own fields, which docs/admin-api.md lists."
      required: [type]
      properties:
        type: {type: string, enum: [queue, topic, bridge, user, group, member, grant, role, factory, durable]}
        name: {type: string}
        properties:
          type: string
        source: {$ref: "#/components/schemas/Address"}
        target: {$ref: "#/components/schemas/Address"}
        selector: {type: string}
        onFull: {type: string, enum: [fail, drop]}
        secret: {type: string}
        description: {type: string}
        group: {type: string}
        user: {type: string}
        destination: {$ref: "#/components/schemas/Address"}
        right: {$ref: "#/components/schemas/Right"}
        role: {type: string, enum: [viewer, administrator]}
        url: {type: string}
        xa: {type: boolean}
        clientId: {type: string}
        topic: {type: string}
        noLocal: {type: boolean}
        shared: {type: boolean}
    Destination:
      type: object
      description: "A queue or a topic. Only a single one has effective, and only a topic subscriptions and durables."
      required: [name, kind, properties, effectiveProperties, pendingMessages, pendingBytes, consumers, blockedProducers, counts]
      properties:
        name: {type: string}
        kind: {type: string, enum: [static, wildcard, dynamic, temporary]}
        origin: {type: string, description: "The file and line that declare it, or \"run time\"."}
        properties:
          type: string
          description: As in queues.conf.
        effectiveProperties: {type: string}
        effective:
          type: array
          items:
            type: object
            required: [property, entry, origin]
            properties:
              property: {type: string}
              entry: {type: string}
              origin: {type: string}
        subscriptions: {type: integer}
        durables: {type: integer}
        pendingMessages: {type: integer}
        pendingBytes: {type: integer}
        oldestMs: {type: integer, description: The age of the oldest waiting message.}
        oldestAtLeastMs: {type: integer, description: "In place of oldestMs, if that message is from before the start."}
        consumers: {type: integer}
        blockedProducers: {type: integer}
        blockedConnections: {type: array, items: {type: string}, description: The ids of the first 50.}
        counts: {$ref: "#/components/schemas/Counts"}
    NewDestination: {type: object, required: [name], properties: {name: {type: string}, properties: {type: string}}}
    PropertyChange:
      type: object
      description: "One of the three, as in queues.conf."
      properties:
        add: {type: string}
        set: {type: string}
        remove: {type: string}
    Purged:
      type: object
      required: [purged, warnings]
      properties:
        purged: {type: integer}
        warnings: {type: array, items: {type: string}}
    Move:
      type: object
      properties:
        target: {type: string, description: "A queue's name. With none, each dead letter goes back to where it was."}
        selector: {type: string}
        limit: {type: integer, minimum: 1}
    Moved:
      type: object
      required: [moved, left, warnings]
      properties:
        moved: {type: integer}
        left: {type: integer}
        reason: {type: string}
        warnings: {type: array, items: {type: string}}
    Durable:
      type: object
      required: [name, topic, noLocal, shared, pendingMessages, pendingBytes, consumers, blockedProducers, counts]
      properties:
        name: {type: string}
        clientId: {type: string}
        topic: {type: string}
        selector: {type: string}
        noLocal: {type: boolean}
        shared: {type: boolean}
        user: {type: string}
        origin: {type: string}
        pendingMessages: {type: integer}
        pendingBytes: {type: integer}
        oldestMs: {type: integer, description: The age of the oldest waiting message.}
        oldestAtLeastMs: {type: integer, description: "In place of oldestMs, if that message is from before the start."}
        consumers: {type: integer}
        blockedProducers: {type: integer}
        blockedConnections: {type: array, items: {type: string}, description: The ids of the first 50.}
        counts: {$ref: "#/components/schemas/Counts"}
    TypedValue:
      type: object
      description: A property or a field. Bytes are in Base64.
      required: [type, value]
      properties:
        name: {type: string}
        type: {type: string, enum: ["null", boolean, byte, short, char, int, long, float, double, string, bytes]}
        value: {type: [string, "null"]}
    Message:
      type: object
      required: [destination, timestamp, persistent, priority, deliveryCount, sizeBytes, properties, bodyType, truncated]
      properties:
        messageId: {type: string}
        destination: {$ref: "#/components/schemas/Address"}
        timestamp: {type: integer, description: Milliseconds since the epoch.}
        expiration: {type: integer, description: Milliseconds since the epoch.}
        deliveryTime: {type: integer, description: Milliseconds since the epoch.}
        persistent: {type: boolean}
        priority: {type: integer, minimum: 0, maximum: 9}
        deliveryCount: {type: integer}
        correlationId: {type: string}
        replyTo: {$ref: "#/components/schemas/Address"}
        type: {type: string}
        sizeBytes: {type: integer}
        properties:
          type: array
          items: {$ref: "#/components/schemas/TypedValue"}
        bodyType: {type: string, enum: [none, text, bytes, map, stream, object]}
        text: {type: string}
        base64: {type: string}
        fields: {type: array, items: {$ref: "#/components/schemas/TypedValue"}}
        truncated: {type: boolean, description: Whether only the start of the body is shown.}
    Messages:
      type: object
      required: [items, more, timedOut]
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/Message"}}
        more: {type: boolean}
        timedOut: {type: boolean}
    NewMessage:
      type: object
      description: "It has at most one of text, fields and base64."
      properties:
        text: {type: string}
        fields: {type: object, additionalProperties: {type: [string, number, boolean, "null"]}}
        base64: {type: string}
        properties:
          type: object
          additionalProperties: {type: [string, number, boolean, "null"]}
        persistent: {type: boolean, default: true}
        priority: {type: integer, minimum: 0, maximum: 9, default: 4}
        timeToLiveMs: {type: integer, minimum: 0}
        correlationId: {type: string}
        type: {type: string}
    Sent:
      type: object
      required: [messageId, warnings]
      properties:
        messageId: {type: string}
        warnings: {type: array, items: {type: string}}
    Table:
      type: object
      required: [name, view, rows, staleRows, chains, updates]
      properties:
        name: {type: string}
        view: {type: boolean}
        rows: {type: integer}
        staleRows: {type: integer}
        chains: {type: array, items: {type: string}}
        updates: {type: integer}
    LiveState: {type: string, enum: [OK, STALE, INVALID, DENIED, CLOSED]}
    LivePage:
      type: object
      required: [state, text, synced, total, columns, rows, truncated]
      properties:
        state: {$ref: "#/components/schemas/LiveState"}
        text: {type: string}
        synced: {type: boolean}
        total: {type: integer}
        columns: {type: array, items: {type: string}}
        rows:
          type: array
          items:
            type: object
            required: [id, state, values]
            properties:
              id: {type: string}
              key: {type: string}
              state: {$ref: "#/components/schemas/LiveState"}
              text: {type: string}
              values: {type: object, additionalProperties: {type: [string, number, boolean, "null"]}}
        truncated: {type: boolean}
    Bridge:
      type: object
      required: [source, target, origin]
      properties:
        source: {$ref: "#/components/schemas/Address"}
        target: {$ref: "#/components/schemas/Address"}
        selector: {type: string}
        onFull: {type: string, enum: [fail, drop]}
        origin: {type: string}
    Factory:
      type: object
      required: [name, url, xa, origin]
      properties:
        name: {type: string}
        url: {type: string}
        xa: {type: boolean}
        clientId: {type: string}
        origin: {type: string}
    User:
      type: object
      required: [name, description, password, groups, role, origin]
      properties:
        name: {type: string}
        description: {type: string}
        password: {type: string, enum: [hashed, clear, locked]}
        groups: {type: array, items: {type: string}}
        role: {type: string, enum: [none, viewer, administrator]}
        origin: {type: string}
    Group:
      type: object
      required: [name, description, members]
      properties:
        name: {type: string}
        description: {type: string}
        members: {type: array, items: {type: string}}
        origin: {type: string}
    Right: {type: string, enum: [send, receive, browse, publish, subscribe, durable, use_durable]}
    Grant:
      type: object
      required: [destination, right, origin]
      properties:
        user: {type: string}
        group: {type: string}
        destination: {$ref: "#/components/schemas/Address"}
        right: {$ref: "#/components/schemas/Right"}
        origin: {type: string}
    Rights:
      type: object
      description: It has either user or group.
      required: [destination, rights]
      properties:
        user: {type: string}
        group: {type: string}
        destination: {$ref: "#/components/schemas/Address"}
        rights:
          type: array
          items: {type: string, enum: [send, receive, browse, publish, subscribe, durable, use_durable, all]}
    Role:
      type: object
      required: [role, origin]
      properties:
        user: {type: string}
        group: {type: string}
        role: {type: string, enum: [viewer, administrator]}
        origin: {type: string}
    RoleChange:
      type: object
      description: It has either user or group.
      required: [role]
      properties:
        user: {type: string}
        group: {type: string}
        role: {type: string, enum: [viewer, administrator]}
    Connection:
      type: object
      required: [id, user, peer, openedAt, sessions, consumers]
      properties:
        id: {type: string}
        user: {type: string}
        clientId: {type: string}
        peer: {type: string}
        openedAt: {type: string, format: date-time}
        sessions: {type: integer}
        consumers: {type: integer}
    Consumer:
      type: object
      required: [id, connection, user, destination, mode, delivered, outstanding]
      properties:
        id: {type: string}
        connection: {type: string}
        user: {type: string}
        destination: {$ref: "#/components/schemas/Address"}
        mode: {type: string, enum: [plain, browse, durable, shared, sharedDurable]}
        subscription: {type: string}
        selector: {type: string}
        delivered: {type: integer}
        outstanding: {type: integer}
    Branch: {type: object, required: [id, user], properties: {id: {type: string}, user: {type: string}}}
    Token:
      type: object
      required: [valid, previous, last_changed]
      properties:
        valid: {type: string}
        previous: {type: [string, "null"]}
        last_changed: {type: string, format: date-time}
    Host:
      type: object
      required: [id, hostname, ip_address_v4, ip_address_v6, profile_id, profile]
      properties:
        id: {type: integer}
        hostname: {type: string}
        ip_address_v4: {type: [string, "null"]}
        ip_address_v6: {type: [string, "null"]}
        profile_id: {type: [integer, "null"]}
        profile: {type: [integer, "null"]}
    Profile:
      type: object
      required: [id, name, event_producer_ids, event_producers]
      properties:
        id: {type: integer}
        name: {type: string}
        event_producer_ids: {type: array, items: {type: integer}}
        event_producers: {type: array, items: {type: integer}}
    Producer:
      type: object
      required: [id, name, pattern, durable, encrypted]
      properties:
        id: {type: integer}
        name: {type: string}
        pattern: {type: string}
        durable: {type: boolean}
        encrypted: {type: boolean}
    Tenant:
      type: object
      required: [tenant]
      properties:
        tenant:
          type: object
          required: [tenant_id, register_hosts, hosts, profiles, event_producers, token]
          properties:
            tenant_id: {type: string}
            register_hosts: {type: boolean}
            hosts: {type: array, items: {$ref: "#/components/schemas/Host"}}
            profiles: {type: array, items: {$ref: "#/components/schemas/Profile"}}
            event_producers: {type: array, items: {$ref: "#/components/schemas/Producer"}}
            token: {$ref: "#/components/schemas/Token"}
    Event:
      type: object
      description: The whole rules are at /v1/schemas/client-message and /v1/schemas/worker-message.
      required: [host, pname, time]
      properties:
        host: {type: string}
        pname: {type: string}
        time: {type: string, format: date-time}
        profile: {type: string}
        native: {type: object}
      additionalProperties: true
