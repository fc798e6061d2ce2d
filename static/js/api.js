const domNode = document.getElementById("api");
// Without `validatorUrl: null`, Swagger UI sends the schema's address to its makers.
SwaggerUIBundle({ domNode, url: domNode.dataset.schema, validatorUrl: null });
