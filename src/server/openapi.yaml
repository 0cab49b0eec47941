openapi: 3.1.0
info:
  title: cerca
  version: "1"
  description: >-
    Search for local-service marketplaces. Each operation's x-key is the least kind of key that may call it.
    An unknown request field is an error.
security: [{key: []}]

# Pieces that recur below.
x-pieces:
  - &problem {description: A refusal, content: {application/problem+json: {schema: {$ref: "#/components/schemas/Problem"}}}}
  - &written {description: What the write did. It is on disk., content: {application/json: {schema: {$ref: "#/components/schemas/Written"}}}}
  - &write_responses {"200": *written, "201": *written, default: *problem}
  - &config
    description: The whole configuration
    headers:
      ETag: {description: Its version, schema: {type: string}}
      Cerca-Notice: {description: What whoever saved it should know, schema: {type: string}}
    content: {application/json: {schema: {$ref: "#/components/schemas/Config"}}}
  - &config_responses {"200": *config, default: *problem}
  - &config_body {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/Config"}}}}
  - &if_match {name: If-Match, in: header, description: An ETag; 412 if another edit came first, schema: {type: string}}
  - &id {name: id, in: path, required: true, schema: {type: string, maxLength: 255}}
  - &version {name: version, in: path, required: true, schema: {type: integer, minimum: 0}}
  - &search_query {name: request, in: query, style: form, explode: true, required: true, schema: {$ref: "#/components/schemas/SearchRequest"}}
  - &search_body {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/SearchRequest"}}}}
  - &search_responses
    "200": {description: One page, content: {application/json: {schema: {$ref: "#/components/schemas/SearchResponse"}}}}
    default: *problem
  - &why_responses
    "200": {description: The provider's standing, content: {application/json: {schema: {$ref: "#/components/schemas/Diagnosis"}}}}
    default: *problem
  - &provider_body {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/Provider"}}}}
  - &rating_body {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/Rating"}}}}
  - &health
    "200": {description: Serving, content: {application/json: {schema: {type: object, required: [status], properties: {status: {const: ok}}}}}}
    default: *problem
  - &write_version {name: version, in: query, description: "The provider's, as in a patch", schema: {type: integer, minimum: 0}}
  - &filter {type: string, maxLength: 4096, description: "Such as: verified = true AND years >= 5. See docs/filters.md"}
  - &text {type: string}
  - &text_or_null {type: [string, "null"]}
  - &texts {type: array, items: {type: string}}
  - &number {type: number}
  - &number_or_null {type: [number, "null"]}
  - &count {type: integer, minimum: 0}
  - &flag {type: boolean}
  - &time {type: string, format: date-time}
  - &lat {type: number, minimum: -90, maximum: 90}
  - &lon {type: number, minimum: -180, maximum: 180}
  - &radius {type: number, minimum: 0.001, maximum: 20016}
  - &range {type: array, items: {type: number}, minItems: 2, maxItems: 2}
  - &signals {$ref: "#/components/schemas/Signals"}
  - &result {$ref: "#/components/schemas/SearchResult"}
  - &bands {type: array, items: {$ref: "#/components/schemas/Band"}}
  - &named_counts {type: array, items: {type: object, required: [name, providers], properties: {name: *text, providers: *count}}}
  - &priors {type: object, required: [mean, weight], properties: {mean: *number, weight: *number}}
  - &cell {cell: *text, lat: *lat, lon: *lon, boundary: {description: "Corners, as [lat, lon]", type: array, items: *range}}
  - &estimate {type: object, required: [mean, margin], properties: {mean: *number, margin: *number}}
  - &estimated {type: object, required: [value, low, high], properties: {value: *number, low: *number, high: *number}}
  - &difference {type: object, required: [estimate, low, high], properties: {estimate: *number, low: *number, high: *number}}
  - &funnel {searches: *count, click: *count, contact: *count, hire: *count, empty: *count, ndcg5: *number_or_null}
  - &changed {created: *count, updated: *count, unchanged: *count, stale: *count, kept_ratings: *count, kept_last_active: *count, kept_deleted: *count, set_priors: *flag}
  - &experiment
    name: *text
    kind: {enum: [split, interleave]}
    metric: {enum: [click, contact, hire]}
    variants: {description: Two configuration patches by name, type: object, additionalProperties: {$ref: "#/components/schemas/Config"}}
    started_at: {type: string, format: date-time, readOnly: true}
    stopped_at: {type: [string, "null"], format: date-time, readOnly: true}

paths:
  /v1/search:
    get: {operationId: searchByQuery, summary: Find the best providers, x-key: search, parameters: [*search_query], responses: *search_responses}
    post: {operationId: search, summary: Find the best providers, x-key: search, requestBody: *search_body, responses: *search_responses}
  /v1/suggest:
    get:
      operationId: suggest
      summary: Complete a prefix with trades and providers nearby; with none, give the trades most sought there
      x-key: search
      parameters:
        - {name: q, in: query, schema: *text}
        - {name: lat, in: query, required: true, schema: *lat}
        - {name: lon, in: query, required: true, schema: *lon}
        - {name: radius_km, in: query, schema: *radius}
        - {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 100, default: 8}}
      responses:
        "200":
          description: The best first
          content:
            application/json:
              schema:
                type: object
                required: [suggestions, providers]
                properties:
                  suggestions:
                    type: array
                    items: {type: object, required: [text, category, subcategory], properties: {text: *text, category: *text, subcategory: *text_or_null}}
                  providers: {type: array, items: {$ref: "#/components/schemas/SearchResult"}}
        default: *problem
  /v1/price:
    get:
      operationId: price
      summary: Say what a job should cost
      x-key: search
      parameters:
        - {name: category, in: query, required: true, schema: *text}
        - {name: subcategory, in: query, schema: *text}
        - {name: lat, in: query, schema: *lat}
        - {name: lon, in: query, schema: *lon}
        - {name: radius_km, in: query, schema: *radius}
        - {name: histogram, in: query, schema: *flag}
      responses:
        "200": {description: The reference price, content: {application/json: {schema: {$ref: "#/components/schemas/ReferencePrice"}}}}
        default: *problem
  /v1/providers:
    get:
      operationId: listProviders
      summary: Page through all providers in order of id, the inactive too
      x-key: write
      parameters:
        - {name: q, in: query, schema: *text}
        - {name: filter, in: query, schema: *filter}
        - {name: cursor, in: query, schema: *text}
        - {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 1000}}
      responses:
        "200": {description: One page, content: {application/json: {schema: {$ref: "#/components/schemas/ProviderPage"}}}}
        default: *problem
    post:
      operationId: putProviders
      summary: Put many providers, all or none
      x-key: write
      requestBody: {required: true, description: One provider a line, content: {application/x-ndjson: {schema: *text}}}
      responses:
        "200": {description: What changed, content: {application/json: {schema: {$ref: "#/components/schemas/ImportSummary"}}}}
        default: *problem
  /v1/providers/{id}:
    parameters: [*id]
    get:
      operationId: getProvider
      summary: Read a provider
      x-key: write
      responses:
        "200": {description: As stored, content: {application/json: {schema: {$ref: "#/components/schemas/Provider"}}}}
        default: *problem
    put: {operationId: putProvider, summary: "Create or replace a provider; ratings and version stay unless given", x-key: write, requestBody: *provider_body, responses: *write_responses}
    patch: {operationId: patchProvider, summary: "Change some fields; null clears one", x-key: write, requestBody: *provider_body, responses: *write_responses}
    delete:
      operationId: deleteProvider
      summary: Delete a provider, leaving a tombstone
      x-key: write
      parameters: [{name: version, in: query, schema: *count}]
      responses: *write_responses
  /v1/providers/{id}/listings/{listing_id}:
    parameters: [*id, {name: listing_id, in: path, required: true, schema: {type: string, maxLength: 255}}]
    put:
      operationId: putListing
      summary: Add or replace one listing, and leave the provider's others
      x-key: write
      parameters: [*write_version]
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/Listing"}}}}
      responses: *write_responses
    delete: {operationId: deleteListing, summary: Remove one listing, x-key: write, parameters: [*write_version], responses: *write_responses}
  /v1/providers/{id}/why:
    parameters: [*id]
    get: {operationId: whyByQuery, summary: Say where a provider stands in a search, x-key: write, parameters: [*search_query], responses: *why_responses}
    post: {operationId: why, summary: Say where a provider stands in a search, x-key: write, requestBody: *search_body, responses: *why_responses}
  /v1/ratings:
    post: {operationId: rate, summary: "Add a rating; a repeated id counts once", x-key: write, requestBody: *rating_body, responses: *write_responses}
  /v1/ratings/{id}:
    parameters: [*id]
    put: {operationId: putRating, summary: Add or correct a rating, x-key: write, requestBody: *rating_body, responses: *write_responses}
    delete: {operationId: withdrawRating, summary: Withdraw a rating for good, x-key: write, responses: *write_responses}
  /v1/config:
    get: {operationId: getConfig, summary: Read the configuration, x-key: admin, responses: *config_responses}
    put: {operationId: putConfig, summary: "Replace it; what is left out takes its default", x-key: admin, parameters: [*if_match], requestBody: *config_body, responses: *config_responses}
    patch: {operationId: patchConfig, summary: Apply a JSON merge patch, x-key: admin, parameters: [*if_match], requestBody: *config_body, responses: *config_responses}
  /v1/config/synonyms:
    post:
      operationId: addSynonym
      summary: Let some words mean a trade, as the report proposes
      x-key: admin
      requestBody:
        required: true
        content: {application/json: {schema: {type: object, required: [words, category], properties: {words: *text, category: *text, subcategory: *text_or_null}}}}
      responses: *config_responses
  /v1/config/versions:
    get:
      operationId: listConfigVersions
      summary: The latest 200 versions, newest first
      x-key: admin
      responses:
        "200":
          description: Each with what it changed
          content:
            application/json:
              schema:
                type: object
                required: [versions]
                properties:
                  versions:
                    type: array
                    items: {type: object, required: [version, saved_at, changes], properties: {version: *count, saved_at: *time, changes: {$ref: "#/components/schemas/Config"}}}
        default: *problem
  /v1/config/versions/{version}:
    parameters: [*version]
    get: {operationId: getConfigVersion, summary: "Read an earlier version; 0 is the defaults", x-key: admin, responses: *config_responses}
  /v1/config/versions/{version}/restore:
    parameters: [*version]
    post: {operationId: restoreConfig, summary: Save an earlier version as the newest, x-key: admin, parameters: [*if_match], responses: *config_responses}
  /v1/priors:
    get:
      operationId: getPriors
      summary: C (mean) and m (weight), and how they have moved
      x-key: admin
      responses:
        "200":
          description: History is oldest first
          content:
            application/json:
              schema:
                type: object
                required: [in_use, learned, history]
                properties:
                  in_use: *priors
                  learned: *priors
                  history:
                    type: array
                    items: {type: object, required: [at, cause, mean, weight], properties: {at: *time, cause: {enum: [first_load, period]}, mean: *number, weight: *number}}
        default: *problem
  /v1/neighborhoods:
    get:
      operationId: getNeighborhoods
      summary: The neighbourhoods' shapes
      x-key: admin
      responses:
        "200": {description: GeoJSON, content: {application/json: {schema: &shapes {type: object, required: [features], properties: {type: *text, features: {type: array}}}}}}
        default: *problem
    put:
      operationId: putNeighborhoods
      summary: Replace them
      x-key: admin
      parameters: [{name: name_property, in: query, schema: *text}]
      requestBody: {required: true, content: {application/json: {schema: *shapes}}}
      responses:
        "200": {description: How many, content: {application/json: {schema: {type: object, required: [neighborhoods], properties: {neighborhoods: *count}}}}}
        default: *problem
  /v1/events:
    post:
      operationId: recordEvents
      summary: Report clicks and contacts; hires and `at` need a write key
      x-key: search
      requestBody: {required: true, content: {application/json: {schema: {anyOf: [{$ref: "#/components/schemas/Event"}, {type: array, maxItems: 1000, items: {$ref: "#/components/schemas/Event"}}]}}}}
      responses:
        "202": {description: Taken; contacts and hires are on disk, content: {application/json: {schema: {type: object, required: [accepted], properties: {accepted: *count}}}}}
        default: *problem
  /v1/tokens:
    post:
      operationId: createToken
      summary: A token that the app sends in place of the search key, as one user
      x-key: write
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/TokenRequest"}}}}
      responses:
        "200": {description: The token, content: {application/json: {schema: {type: object, required: [token, expires_at], properties: {token: *text, expires_at: *time}}}}}
        default: *problem
  /v1/users/{id}:
    parameters: [*id]
    delete:
      operationId: eraseUser
      summary: Erase a user from the log and from ratings
      x-key: admin
      responses:
        "200": {description: How many records, content: {application/json: {schema: {type: object, required: [erased], properties: {erased: *count}}}}}
        default: *problem
  /v1/training:
    get:
      operationId: countTrainingData
      summary: How much there is to train on
      x-key: admin
      responses:
        "200": {description: Only the counts, content: {application/json: {schema: {$ref: "#/components/schemas/TrainReport"}}}}
        default: *problem
    post:
      operationId: train
      summary: Train a model, and answer when it is done
      x-key: admin
      requestBody: {required: true, content: {application/json: {schema: {type: object, properties: {promote: *flag, exclude_providers: *texts, exclude_users: *texts, exclude_dates: *texts, trees: *count, depth: *count}}}}}
      responses:
        "200": {description: The report, content: {application/json: {schema: {$ref: "#/components/schemas/TrainReport"}}}}
        default: *problem
  /v1/models:
    get:
      operationId: listModels
      summary: List the models
      x-key: admin
      responses:
        "200": {description: Every model, content: {application/json: {schema: {$ref: "#/components/schemas/Models"}}}}
        default: *problem
    post:
      operationId: importModel
      summary: Store an ONNX model, without promoting it
      x-key: admin
      requestBody: {required: true, content: {application/octet-stream: {schema: *text}}}
      responses:
        "201": {description: Its id, content: {application/json: {schema: {type: object, required: [id], properties: {id: *count}}}}}
        default: *problem
  /v1/models/rollback:
    post:
      operationId: rollBack
      summary: Undo the last promotion
      x-key: admin
      responses:
        "200": {description: Every model, content: {application/json: {schema: {$ref: "#/components/schemas/Models"}}}}
        default: *problem
  /v1/models/{id}/onnx:
    parameters: [*id]
    get:
      operationId: exportModel
      summary: Download a model
      x-key: admin
      responses: {"200": {description: ONNX, content: {application/octet-stream: {schema: *text}}}, default: *problem}
  /v1/models/{id}/promote:
    parameters: [*id]
    post:
      operationId: promote
      summary: Make a model live; 0 is the formula
      x-key: admin
      responses:
        "200": {description: Every model, content: {application/json: {schema: {$ref: "#/components/schemas/Models"}}}}
        default: *problem
  /v1/experiments:
    get:
      operationId: listExperiments
      summary: List them, newest first
      x-key: admin
      responses:
        "200": {description: Every experiment, content: {application/json: {schema: {type: object, required: [experiments], properties: {experiments: {type: array, items: {$ref: "#/components/schemas/Experiment"}}}}}}}
        default: *problem
    post:
      operationId: startExperiment
      summary: Start one; one runs at a time
      x-key: admin
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/Experiment"}}}}
      responses:
        "201": {description: Started, content: {application/json: {schema: {$ref: "#/components/schemas/ExperimentResult"}}}}
        default: *problem
  /v1/experiments/{name}:
    parameters: [&name {name: name, in: path, required: true, schema: *text}]
    get:
      operationId: getExperiment
      summary: Its figures; look as often as you like
      x-key: admin
      responses:
        "200": {description: Its figures and verdict, content: {application/json: {schema: {$ref: "#/components/schemas/ExperimentResult"}}}}
        default: *problem
    delete:
      operationId: stopExperiment
      summary: Stop it; its figures stay
      x-key: admin
      responses:
        "200": {description: Its figures and verdict, content: {application/json: {schema: {$ref: "#/components/schemas/ExperimentResult"}}}}
        default: *problem
  /v1/experiments/{name}/adopt:
    parameters: [*name]
    post:
      operationId: adoptVariant
      summary: Stop it, and give everyone its winner or a named variant
      x-key: admin
      requestBody: {required: false, content: {application/json: {schema: {type: object, properties: {variant: *text}}}}}
      responses:
        "200": {description: The variant's name, content: {application/json: {schema: {type: object, required: [adopted], properties: {adopted: *text}}}}}
        default: *problem
  /v1/calibration:
    get:
      operationId: calibrate
      summary: Estimate constants from the log; PATCH /v1/config applies the patch
      x-key: admin
      responses:
        "200": {description: The estimates, content: {application/json: {schema: {$ref: "#/components/schemas/Calibration"}}}}
        default: *problem
  /v1/report:
    get:
      operationId: report
      summary: The funnel, unmet demand and exposure
      x-key: admin
      parameters: [{name: days, in: query, schema: {type: integer, default: 30}}, {name: provider_id, in: query, schema: *text}]
      responses:
        "200": {description: The report, content: {application/json: {schema: {$ref: "#/components/schemas/Report"}}}}
        default: *problem
  /v1/marketplace:
    get:
      operationId: getMarketplace
      summary: What is on offer, and where
      x-key: admin
      responses:
        "200": {description: The overview, content: {application/json: {schema: {$ref: "#/components/schemas/Marketplace"}}}}
        default: *problem
  /v1/firestore:
    get:
      operationId: getFirestore
      summary: How Firestore is being followed, and its bad documents; 404 if it is not
      x-key: admin
      responses:
        "200": {description: The state, content: {application/json: {schema: {$ref: "#/components/schemas/Firestore"}}}}
        default: *problem
  /v1/cells:
    get:
      operationId: getCells
      summary: The H3 cells that a circle touches
      x-key: admin
      parameters:
        - {name: lat, in: query, required: true, schema: *lat}
        - {name: lon, in: query, required: true, schema: *lon}
        - {name: radius_km, in: query, schema: *radius}
      responses:
        "200": {description: For drawing, content: {application/json: {schema: {type: object, required: [cells], properties: {cells: {type: array, items: {type: object, required: [cell, lat, lon, boundary], properties: *cell}}}}}}}
        default: *problem
  /v1/import:
    post:
      operationId: importFile
      summary: Import a file as `cerca import` does; a dry run answers 200 even with bad rows
      x-key: admin
      parameters:
        - {name: map, in: query, description: "FIELD=COLUMN; with no column, the field is left out", schema: *texts}
        - {name: set, in: query, description: FIELD=VALUE, schema: *texts}
        - {name: skip_bad, in: query, schema: *flag}
        - {name: dry_run, in: query, schema: *flag}
        - {name: replace, in: query, schema: *flag}
      requestBody: {required: true, content: {application/octet-stream: {schema: *text}}}
      responses:
        "200": {description: What was read and changed, content: {application/json: {schema: {$ref: "#/components/schemas/FileReport"}}}}
        default: *problem
  /healthz:
    get: {operationId: health, summary: Whether the process is alive, security: [], responses: *health}
  /readyz:
    get: {operationId: ready, summary: Whether it can answer searches, security: [], responses: *health}
  /metrics:
    get:
      operationId: metrics
      summary: Prometheus metrics
      x-key: admin
      responses: {"200": {description: Text format, content: {text/plain: {schema: *text}}}, default: *problem}
  /openapi.json:
    get:
      operationId: openapi
      summary: This document
      security: []
      responses: {"200": {description: OpenAPI 3.1, content: {application/json: {schema: {type: object}}}}, default: *problem}
  /:
    get:
      operationId: console
      summary: The console
      security: []
      responses: {"200": {description: Built into the binary, content: {text/html: {schema: *text}}}, default: *problem}
  /console.js:
    get:
      operationId: consoleScript
      summary: The console's script
      security: []
      responses: {"200": {description: Built into the binary, content: {text/javascript: {schema: *text}}}, default: *problem}
  /console.css:
    get:
      operationId: consoleStyles
      summary: The console's styles
      security: []
      responses: {"200": {description: Built into the binary, content: {text/css: {schema: *text}}}, default: *problem}

components:
  securitySchemes:
    key: {type: http, scheme: bearer}
  schemas:
    Problem:
      description: RFC 9457
      type: object
      required: [type, title, status, detail, code, parameters]
      properties:
        type: *text
        title: *text
        status: *count
        detail: {type: string, description: "A sentence for people, which may be reworded"}
        code: {type: string, description: "What went wrong, for programs. It never changes"}
        field: *text
        parameters: {type: object, additionalProperties: *text, description: The values that the sentence mentions}
    Written:
      type: object
      required: [id, outcome, applied]
      properties:
        id: *text
        outcome: {enum: [created, updated, deleted, unchanged, stale], description: "stale: the version was not above the stored one, or the rating was withdrawn"}
        applied: *flag
    ImportSummary:
      type: object
      required: [created, updated, unchanged, stale]
      properties: *changed
    Config:
      description: See docs/configuration.md
      type: object
      additionalProperties: true
    Listing:
      type: object
      required: [category]
      properties:
        category: *text
        subcategory: *text_or_null
        price: *number_or_null
        lat: *lat
        lon: *lon
        public_place: {type: boolean, description: A shop; its place is never made coarse}
        id: *text_or_null
        title: *text_or_null
        unit: {type: [string, "null"], description: "What the price buys, such as hora"}
    ProviderPage:
      type: object
      required: [providers, next_cursor]
      properties: {providers: {type: array, items: {$ref: "#/components/schemas/Provider"}}, next_cursor: *text_or_null}
    Provider:
      description: A new one needs lat, lon and a listing.
      type: object
      properties:
        id: *text
        name: *text_or_null
        lat: *lat
        lon: *lon
        neighborhood: *text_or_null
        listings:
          type: array
          minItems: 1
          maxItems: 1000
          items: {$ref: "#/components/schemas/Listing"}
        stars: {type: array, items: {type: number, minimum: 0}, minItems: 5, maxItems: 5}
        rating: *number_or_null
        rating_count: *number
        last_active: {type: [string, "null"], format: date-time}
        availability: {type: [number, "null"], minimum: 0, maximum: 1}
        hours: *text_or_null
        service_radius_km: *number_or_null
        active: {type: [boolean, "null"]}
        response_minutes: *number_or_null
        completion_rate: *number_or_null
        tags: {type: [array, "null"], items: *text, maxItems: 100}
        attributes: {type: [object, "null"], additionalProperties: true}
        version: {type: [integer, "null"], minimum: 0}
        description: *text_or_null
    Rating:
      type: object
      required: [provider_id, stars]
      properties: {id: *text, provider_id: *text, stars: {type: number, minimum: 1, maximum: 5}, search_id: *text, user_id: *text}
    SearchRequest:
      type: object
      required: [lat, lon]
      properties:
        lat: *lat
        lon: *lon
        category: *text
        subcategory: *text
        q: {type: string, description: "A need or a provider's name, in the user's words"}
        prefix: {type: boolean, description: "The last word of q may be unfinished. Such a search teaches nothing"}
        ignore: {description: Kinds of intent not to apply, type: array, items: {enum: [now, when, cheap, best, max_price, place]}}
        radius_km: *radius
        widen: *flag
        sort: {anyOf: [{enum: [relevance, rating, distance, nearest, cheapest]}, {type: string, pattern: ":(asc|desc)$"}]}
        limit: {type: integer, minimum: 1, maximum: 1000}
        cursor: *text
        at: {type: string, format: date-time, description: Not with a search key}
        strict: *flag
        min_rating: *number
        min_price: *number
        max_price: *number
        tags: *texts
        available: *flag
        exclude: *texts
        user_id: *text
        neighborhood: *text
        filter: *filter
        total: *flag
        facets: {description: "Names of fields; true stands for subcategory, tags, price and rating", anyOf: [*flag, *texts]}
        multi_select: {type: boolean, description: "Count each facet without the filter's top-level AND terms that name only its field"}
        explain: {type: boolean, description: Not with a search key}
        coordinates: {type: boolean, description: Only with an admin key}
        preview: {description: "A configuration patch for this search alone, which is not logged; only with an admin key", $ref: "#/components/schemas/Config"}
        log: *flag
        public_only: {type: boolean, description: "Show, match, filter and sort only by what a search key may"}
    Signals:
      type: object
      required: [distance, reputation, activity, category, availability]
      properties: {distance: *number, reputation: *number, activity: *number, category: *number, availability: *number}
    SearchResult:
      type: object
      required: [id, name, score, distance_km, category, subcategory, match, price, rating, rating_count]
      properties:
        id: *text
        name: *text
        score: *number
        distance_km: *number
        category: *text
        subcategory: *text_or_null
        listing_id: *text
        title: *text
        unit: *text
        match: {enum: [exact, category, related, name, text]}
        description: {type: string, description: Only if it has highlights}
        highlights:
          description: "By name, description, title or attributes.NAME: where each matched span starts and ends, in UTF-16 code units"
          type: object
          additionalProperties: {type: array, items: {type: array, items: *count, minItems: 2, maxItems: 2}}
        price: *number_or_null
        rating: *number_or_null
        rating_count: *number
        attributes: {type: object, additionalProperties: true}
        lat: *lat
        lon: *lon
        signals: *signals
        weights: *signals
        gate: *number
        features: {description: The first 15 of docs/features.md, type: array, items: *number_or_null, minItems: 15}
        more_features: {description: "The others by name, without those that are missing", type: object, additionalProperties: *number}
        hired_before: {type: boolean, description: "Present, and true, if the user is vouched for and has hired this provider"}
        model_score: *number
        explored: *flag
    Meaning:
      type: object
      required: [category, subcategory, confidence]
      properties: {category: *text, subcategory: *text_or_null, confidence: *number}
    Intent:
      type: object
      required: [kind, words, value, applied]
      properties:
        kind: {enum: [now, when, cheap, best, max_price, place]}
        words: *text
        value:
          description: true, a span of time, a sort, a price or a neighbourhood's name
          anyOf: [{type: [boolean, string, number]}, {type: object, required: [from, to], properties: {from: *text, to: *text}}]
        lat: *lat
        lon: *lon
        applied: *flag
    WordDiagnosis:
      type: object
      required: [word, role, field]
      properties:
        word: *text
        role: {enum: [distinctive, trade, intent, filler]}
        field: {type: [string, "null"], description: "Where the provider has it, if anywhere"}
        matched: *text
        typos: *count
    Band:
      type: object
      required: [from, to, providers]
      properties: {from: *number, to: *number, providers: *count}
    ValueCount:
      type: object
      required: [value, providers]
      properties: {value: {type: [string, boolean]}, providers: *count}
    ValueRange:
      description: Of a number or a time; null if nobody has one
      type: object
      required: [min, max]
      properties: {min: {type: [number, string, "null"]}, max: {type: [number, string, "null"]}}
    SearchResponse:
      type: object
      required: [search_id, next_cursor, radius_km, results]
      properties:
        search_id: *text_or_null
        next_cursor: *text_or_null
        radius_km: *number
        variant: {type: string, description: "The user's side of a split experiment, or holdout"}
        total: *count
        results: {type: array, items: *result}
        understood:
          type: object
          required: [name, trade, runners_up, intents]
          properties:
            name: *text_or_null
            trade: {anyOf: [{$ref: "#/components/schemas/Meaning"}, {type: "null"}]}
            runners_up: {type: array, items: {$ref: "#/components/schemas/Meaning"}}
            intents: {type: array, items: {$ref: "#/components/schemas/Intent"}}
        notice:
          type: object
          required: [code, message, closest]
          properties:
            code: {enum: [no_providers, unknown_category, unknown_subcategory, words_not_understood, filtered_out, nobody_within_radius, words_left_out]}
            message: *text
            closest: *texts
        facets:
          type: object
          description: It has only those that were asked for.
          required: [providers]
          properties:
            providers: *count
            subcategories: *named_counts
            tags: *named_counts
            prices: *bands
            unpriced: *count
            ratings: *bands
            unrated: *count
            fields:
              type: object
              additionalProperties:
                anyOf: [{type: array, items: {$ref: "#/components/schemas/ValueCount"}}, {$ref: "#/components/schemas/ValueRange"}]
    Diagnosis:
      type: object
      required: [message, excluded_by, rank]
      properties:
        message: *text
        excluded_by: {enum: [null, inactive, name, excluded, trade, radius, service_radius, rings, min_rating, price, tags, available, filter]}
        failed_term: {type: string, description: The part of the filter that it fails}
        words: {type: array, items: {$ref: "#/components/schemas/WordDiagnosis"}}
        rank: {type: [integer, "null"]}
        formula_rank: *count
        result: *result
        last_on_page: *result
        gap: *signals
        gate_gap: *number
    ReferencePrice:
      type: object
      required: [kind, count, excluded, mean, label]
      properties:
        kind: {enum: [few, single, segmented]}
        count: *count
        excluded: *count
        mean: *number_or_null
        cv: *number
        n_eff: *number
        interval: *range
        typical: *range
        economy: *number
        premium: *number
        label: *text
        histogram: *bands
    Event:
      type: object
      required: [provider_id, type]
      properties: {search_id: *text, provider_id: *text, type: {enum: [click, contact, hire]}, user_id: *text, at: *time}
    TokenRequest:
      type: object
      required: [user_id]
      properties: {user_id: *text, ttl_seconds: {description: 3600 unless given, type: integer, minimum: 1, maximum: 2592000}}
    Models:
      type: object
      required: [models]
      properties:
        models:
          type: array
          items:
            type: object
            required: [id, created_at, origin, trees, depth, live]
            properties: {id: *count, created_at: *time, origin: *text, trees: *count, depth: *count, live: *flag, report: {$ref: "#/components/schemas/TrainReport"}}
    TrainReport:
      type: object
      required: [simulated, searches, results, results_needed, positives, verdict, outcome, more_searches_needed, trained, promoted]
      properties:
        simulated: *flag
        searches: *count
        results: *count
        results_needed: *count
        positives: *count
        verdict: *text
        outcome: {enum: [better, worse, cannot_tell], description: "The new model, against what was live"}
        more_searches_needed: {type: [integer, "null"], description: "While it cannot tell, if there is any sign of how many"}
        trained: *flag
        promoted: *flag
        model: {type: [integer, "null"]}
        trees: *count
        depth: *count
        compared_with: {type: integer, description: "The model that was live; 0 is the formula"}
        held_out_searches: *count
        held_out_without_positive: *count
        quality:
          type: array
          items:
            type: object
            required: [ranker, ndcg3, ndcg5, ndcg10]
            properties: {ranker: {enum: [formula, live, new]}, ndcg3: *estimate, ndcg5: *estimate, ndcg10: *estimate}
        importance: {type: object, additionalProperties: *number}
        features:
          description: The most important first
          type: array
          items: {type: object, required: [name, importance, prefers], properties: {name: *text, importance: *number, prefers: {enum: [higher, lower, mixed]}}}
        groups:
          description: Those of which the log has values
          type: array
          items: {type: object, required: [name, used, z], properties: {name: {enum: [fields, words, provider, user]}, used: *flag, z: *number}}
        z_raw: *number
        z_centered: *number
        z_needed: *number
        passed: *flag
    Experiment:
      type: object
      required: [name, variants]
      properties: *experiment
    ExperimentResult:
      type: object
      required: [name, kind, metric, variants, started_at, stopped_at, simulated, verdict, warnings, results, differences, timeline]
      properties:
        <<: *experiment
        simulated: *flag
        verdict: {type: string, description: "A variant's name, or undecided"}
        warnings: *texts
        results:
          description: The control first. Rates are means over users.
          type: array
          items:
            type: object
            required: [variant, users, searches, click, contact, hire, ndcg5]
            properties: {variant: *text, users: *count, searches: *count, click: *number, contact: *number, hire: *number, ndcg5: *number}
        differences:
          description: The other variant less the control, with always-valid intervals; absent while users are too few.
          type: object
          properties: {click: *difference, contact: *difference, hire: *difference, ndcg5: *difference}
        timeline:
          type: array
          items: {type: object, required: [at, users, estimate, low, high], properties: {at: *time, users: *count, estimate: *number, low: *number, high: *number}}
    Calibration:
      description: In each part, `missing` says what an estimate would take.
      type: object
      required: [simulated, affinities, half_life, star_values, patch]
      properties:
        simulated: *flag
        affinities:
          type: object
          required: [users, missing, pairs]
          properties:
            users: *count
            missing: *text_or_null
            pairs:
              type: array
              items:
                type: object
                required: [categories, value, low, high, users, proposed]
                properties: {categories: *texts, value: *number, low: *number, high: *number, users: *count, proposed: *flag}
        half_life: {type: object, required: [searches, missing], properties: {searches: *count, missing: *text_or_null, hours: *estimated}}
        star_values: {type: object, required: [occasions, missing], properties: {occasions: *count, missing: *text_or_null, values: {type: array, items: *estimated}}}
        patch: {$ref: "#/components/schemas/Config"}
    Report:
      type: object
      required: [simulated, since, total, days, unmet_demand, unmatched_words, proposed_synonyms, exposure, inflated_clicks, changes]
      properties:
        simulated: *flag
        since: *time
        total: {type: object, required: [searches, click, contact, hire, empty, ndcg5], properties: *funnel}
        days: {type: array, items: {type: object, required: [date, searches, click, contact, hire, empty, ndcg5], properties: {<<: *funnel, date: *text}}}
        unmet_demand:
          type: array
          items:
            type: object
            required: [category, subcategory, searches, cell, lat, lon, boundary]
            properties: {<<: *cell, category: *text_or_null, subcategory: *text_or_null, searches: *count}
        unmatched_words: {type: array, items: {type: object, required: [words, searches], properties: {words: *text, searches: *count}}}
        proposed_synonyms:
          type: array
          items: {type: object, required: [words, category, subcategory, users], properties: {words: *text, category: *text, subcategory: *text_or_null, users: *count}}
        model_worth:
          description: With learning.holdout. Rates are means over users, and the differences are the model's less the formula's.
          type: object
          required: [verdict, formula, model, differences]
          properties:
            verdict: *text
            formula: &holdout_side {type: object, required: [users, searches, contact, hire], properties: {users: *count, searches: *count, contact: *number, hire: *number}}
            model: *holdout_side
            differences: {type: object, properties: {contact: *difference, hire: *difference}}
        exposure:
          type: object
          required: [active_providers, providers_shown, top_tenth_share, gini]
          properties: {active_providers: *count, providers_shown: *count, top_tenth_share: *number, gini: *number}
        inflated_clicks:
          type: array
          items:
            type: object
            required: [provider_id, clicks, expected_clicks, users, contacts]
            properties: {provider_id: *text, clicks: *count, expected_clicks: *number, users: *count, contacts: *count}
        provider_weeks:
          type: array
          items:
            type: object
            required: [monday, impressions, click, contact, hire, mean_position]
            properties: {monday: *text, impressions: *count, click: *count, contact: *count, hire: *count, mean_position: *number}
        changes: {type: array, items: {type: object, required: [at, what], properties: {at: *time, what: *text}}}
    Marketplace:
      type: object
      required: [providers, center, coarse_places, live_model, simulated, firestore, stateless, categories]
      properties:
        providers: *count
        center: {description: "[lat, lon] of the busiest cell", anyOf: [*range, {type: "null"}]}
        coarse_places: *flag
        live_model: {type: [integer, "null"]}
        simulated: *flag
        firestore: *flag
        stateless: *flag
        categories:
          type: array
          items:
            type: object
            required: [name, listings, subcategories]
            properties:
              name: *text
              listings: *count
              subcategories: {type: array, items: {type: object, required: [name, listings], properties: {name: *text, listings: *count}}}
    Firestore:
      type: object
      required: [collection, trouble, as_of, documents, settings, bad_document_count, bad_documents]
      properties:
        collection: *text
        trouble: {description: Why changes are not arriving, type: [string, "null"]}
        as_of: {description: The moment of Firestore that the store has, type: [string, "null"], format: date-time}
        documents: *count
        settings: {$ref: "#/components/schemas/Config"}
        bad_document_count: *count
        bad_documents:
          description: The first 1,000
          type: array
          items: {type: object, required: [name, cause], properties: {name: *text, cause: *text}}
    FileReport:
      type: object
      required: [format, locale, time_zone, rows, header, columns, unused_columns, notices, bad_row_count, bad_rows, refusal]
      properties:
        <<: *changed
        format: *text
        locale: *text
        time_zone: *text
        rows: *count
        header: *texts
        columns: {description: Each field's column, type: object, additionalProperties: *text}
        unused_columns: *texts
        notices: *texts
        bad_row_count: *count
        bad_rows:
          type: array
          items: {type: object, required: [row, column, value, cause, code], properties: {row: *count, column: *text_or_null, value: *text, cause: *text, code: *text}}
        refusal: {type: [string, "null"], description: Why nothing would be stored}
