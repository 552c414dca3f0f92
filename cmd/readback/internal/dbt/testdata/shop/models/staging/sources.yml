version: 2
sources:
  - name: app
    schema: raw
    tables:
      - name: payments
        identifier: app_payments
        description: One row for each payment, as the app wrote it.
        columns:
          - name: id
            tests: [unique, not_null]
seeds:
  - name: countries
    description: ISO countries.
models:
  - name: stg_payments
    description: Never built.
    config: {materialized: ephemeral}
