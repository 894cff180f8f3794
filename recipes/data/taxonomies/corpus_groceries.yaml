# The categories of OATS Amazon food, each under several names.
price: {categories: ["* prices"], names: [price, value for money, cost, pricing, deals]}
taste: {categories: ["food quality"], names: [taste, flavour, taste and quality, flavor and texture, food quality]}
variety: {categories: ["food style_options"], names: [sizes and varieties, portion size, options, pack size]}
availability: {categories: ["amazon availability"], names: [availability, stock, where to buy, easy to find]}
delivery: {categories: ["shipment delivery"], names: [delivery, shipping, delivery speed, shipping time]}
packaging: {categories: ["shipment quality"], names: [packaging, condition on arrival, shipping damage]}
overall: {categories: ["food general", "food recommendation"], names: [overall, general, the product in general, overall opinion]}
