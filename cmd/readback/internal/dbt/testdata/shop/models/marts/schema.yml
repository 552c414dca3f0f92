version: 2
models:
  - name: customers
    description: One row for each customer.
    columns:
      - name: customer_id
        description: The customer's number.
        data_tests: [unique, not_null]
      - name: contact
        description: Where receipts go.
        config:
          meta: {contains_pii: true}
        data_tests:
          - unique:
              config: {severity: warn}
      - name: nickname
        data_tests:
          - unique:
              config: {where: "nickname <> ''"}
      - name: dropped_long_ago
        description: No longer there.
        data_tests: [unique]
  - name: orders
    description: One row for each order.
    config: {alias: fct_orders}
    columns:
      - name: order_id
        data_tests: [unique, not_null]
      - name: customer_id
        data_tests:
          - relationships:
              arguments: {to: "ref('customers')", field: customer_id}
      - name: payment_id
        data_tests:
          - relationships: {to: "source('app', 'payments')", field: id}
      - name: status
        description: '{{ doc("order_status") }}'
        data_tests:
          - accepted_values:
              arguments: {values: [placed, shipped]}
  - name: order_lines
    constraints:
      - {type: primary_key, columns: [order_id, line]}
    data_tests:
      - unique_combination_of_columns:
          arguments: {combination_of_columns: [order_id, sku]}
    columns:
      - name: order_id
        constraints:
          - {type: foreign_key, to: "ref('orders')", to_columns: [order_id]}
      - name: line
      - name: sku
