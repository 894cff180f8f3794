general_group: {names: [general, overall impression, the shop as a whole]}
overall: {group: general_group, names: [overall, overall satisfaction, general verdict, shopping experience, general sentiment], examples: [great shop, total scam]}
loyalty: {group: general_group, names: [loyalty, recommendation, repeat purchase, churn, intent to reorder], examples: [will order again, last order ever]}
site_group: {names: [website, site and checkout, online experience]}
search: {group: site_group, names: [site navigation, search and filters, browsing, website usability, finding products], examples: [easy to browse, search is useless]}
checkout: {group: site_group, names: [checkout, payment, payment options, basket problems, placing an order], examples: [one-click pay, charged twice]}
goods_group: {names: [products, merchandise, range and quality]}
quality: {group: goods_group, names: [product quality, build and materials, defects, durability, authenticity], examples: [well made, broke in a day]}
listing: {group: goods_group, names: [product descriptions, listing accuracy, photos and sizing, not as described, product information], examples: [just as pictured, nothing like the photo]}
stock: {group: goods_group, names: [selection, stock availability, product range, out of stock, assortment], examples: [huge choice, always sold out]}
cost_group: {names: [cost, prices and offers, value]}
price: {group: cost_group, names: [prices, value for money, affordability, shipping cost, price level], examples: [bargain prices, overpriced]}
promo: {group: cost_group, names: [promotions, discounts, vouchers and codes, sales and rewards, marketing offers], examples: [code didn't work, great sale]}
order_group: {names: [fulfilment, shipping and orders, order handling]}
shipping: {group: order_group, names: [shipping, delivery speed, dispatch, late orders, delivery and tracking], examples: [arrived next day, still not shipped]}
packaging: {group: order_group, names: [packaging, packing quality, wrapping, excess packaging, boxes and padding], examples: [well packed, too much plastic]}
accuracy: {group: order_group, names: [order accuracy, wrong items, missing items, picking errors, order completeness], examples: [sent the wrong size, all there]}
care_group: {names: [after-sales, service and returns, customer care]}
returns: {group: care_group, names: [returns and refunds, return policy, exchanges, refund speed, money back], examples: [free returns, no refund yet]}
support: {group: care_group, names: [customer service, support, seller communication, complaint handling, responsiveness], examples: [ignored my emails, quick answer]}
