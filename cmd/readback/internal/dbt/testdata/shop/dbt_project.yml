name: shop
version: "1.0.0"
config-version: 2
profile: shop
model-paths: [models]
