# The categories of MEMD clothing, each under several names.
service: {categories: ["service#*"], names: [delivery and service, shipping and service, seller, delivery, customer service, order handling]}
price: {categories: ["*#prices"], names: [price, value for money, cost, pricing, value]}
size: {categories: ["*#size"], names: [size and fit, fit, sizing, size, how it fits, true to size]}
appearance: {categories: ["*#looking"], names: [appearance, looks, style, colour and style, design, look]}
quality: {categories: ["*#quality"], names: [quality, material and workmanship, build quality, product quality, materials and durability]}
overall: {categories: ["*#general"], names: [overall, general, overall opinion, the product in general, overall satisfaction]}
