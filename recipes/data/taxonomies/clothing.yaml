general_group: {names: [general, overall impression, general feedback, overall satisfaction, verdict and loyalty, the garment as a whole]}
overall: {group: general_group, names: [overall opinion, general satisfaction, overall impression, verdict, likes and dislikes, disappointment or delight, the item as a whole], examples: [love this top, so disappointed, did not work for me, a great piece]}
loyalty: {group: general_group, names: [recommendation, loyalty, repeat purchase, would buy again, keep or return, repurchase intent, sending it back, word of mouth], examples: [highly recommend, it is going back, ordered another color, will not buy again]}
sizing_group: {names: [sizing, size, size accuracy, sizes and size range, sizing problems, size grading]}
size: {group: sizing_group, names: [sizing, true to size, size accuracy, runs large or small, size consistency, wrong size, too big or too small, size chart], examples: [runs very big, true to size, had to size down, way too small]}
range: {group: sizing_group, names: [size range, petite and plus sizes, sizes offered, size options, inclusive sizing, missing sizes, special sizes], examples: [wish it came in petite, no tall sizes, glad it comes in plus, smallest size is not small enough]}
fit_group: {names: [fit, fit and cut, how it fits, fit on the body, fit problems, tailoring and proportions]}
fit: {group: fit_group, names: [overall fit, fit, how it fits, tight or loose, fit on the body, poor fit, snugness, roominess], examples: [fits perfectly, did not fit right, too tight, nice relaxed fit]}
cut: {group: fit_group, names: [cut and shape, silhouette, cut, shape, boxy or shapeless, volume and proportions, drape, how it hangs], examples: [very boxy, drapes beautifully, like a tent, too much fabric]}
length: {group: fit_group, names: [length, garment length, hemline, too short or too long, inseam, where it hits, length and hem], examples: [way too short, hits at the knee, perfect length, needs hemming]}
flatter: {group: fit_group, names: [flattering look, figure flattery, how it looks on, slimming effect, unflattering, body shape, suits my figure], examples: [very flattering, made me look pregnant, slimming, looked awful on me]}
area_group: {names: [body areas, fit by body area, specific fit points, 'bust, waist and arms', problem areas, garment sections]}
bust: {group: area_group, names: [bust fit, chest, bust and chest, bust support, bodice, tight in the chest, cup size], examples: [tight across the chest, no room for a bust, good support, bodice gapes]}
waist: {group: area_group, names: [waist and hips, waist, waistband, rise, hip fit, midsection fit, waist placement], examples: [waist is too small, tight in the hips, comfortable waistband, too high waisted]}
sleeves: {group: area_group, names: [sleeves and shoulders, sleeves, armholes, arm fit, shoulder fit, tight arms, cuffs and sleeves], examples: [armholes are huge, sleeves too long, tight in the shoulders, love the sleeves]}
neckline: {group: area_group, names: [neckline, collar, neck, neck and collar, cut of the neck, too low cut, neck opening], examples: [pretty neckline, too low cut, collar will not lie flat, tight around the neck]}
legs: {group: area_group, names: [leg fit, legs, thighs and calves, leg opening, seat and crotch, pant legs, baggy legs], examples: [tight in the thighs, roomy in the legs, loose at the ankle, saggy crotch]}
fabric_group: {names: [fabric, material, fabric and material, textile, fabric properties, what it is made of]}
material: {group: fabric_group, names: [fabric quality, material, fabric, fibre content, textile quality, cheap fabric, cloth and knit], examples: [lovely fabric, material feels cheap, real silk, all polyester]}
feel: {group: fabric_group, names: [softness, fabric feel, texture, hand feel, itchy or scratchy, feel on the skin, soft or rough], examples: [so soft, itchy, scratchy wool, feels silky]}
weight: {group: fabric_group, names: [fabric weight, thickness, weight and warmth, thin or thick, warmth, breathability, too heavy], examples: [nice and lightweight, paper thin, keeps me warm, too heavy for summer]}
sheer: {group: fabric_group, names: [sheerness, transparency, see-through, opacity, coverage, lining and coverage, too revealing], examples: [completely see through, needs a cami, fully lined, not sheer at all]}
stretch: {group: fabric_group, names: [stretch, elasticity, give, stretchiness, shape retention, stretches out, stretch and recovery], examples: [nice stretch, no give, bags out after an hour, holds its shape]}
look_group: {names: [style, appearance, look and design, aesthetics, colour and style, visual appeal]}
style: {group: look_group, names: [style, design, appearance, look, style and design, aesthetics, cute or frumpy, fashion appeal], examples: [so cute, unique design, looks dated, classic and chic]}
color: {group: look_group, names: [color, colour, shade, color choice, hue and vibrancy, dull color, colorway], examples: [gorgeous blue, drab color, vibrant colors, washes me out]}
print: {group: look_group, names: [print and pattern, pattern, print, stripes and florals, motif, busy print, graphic], examples: [fun print, pattern is too busy, love the stripes, pretty floral]}
details: {group: look_group, names: [decorative details, embellishments, trim, embroidery and lace, detailing, ruffles and beading, accents], examples: [beautiful embroidery, ruffles stick out, love the lace, cute back detail]}
parts_group: {names: [functional features, fastenings and pockets, hardware, garment components, closures and straps, practical details]}
closures: {group: parts_group, names: [zippers and buttons, closures, fastenings, zipper, buttons, hooks and snaps, stuck zipper], examples: [zipper sticks, hard to button, nice snaps, hook shows]}
pockets: {group: parts_group, names: [pockets, pocket size, pocket placement, has pockets, no pockets, usable pockets, storage], examples: [love the pockets, wish it had pockets, pockets stick out, pockets are too small]}
straps: {group: parts_group, names: [straps and ties, straps, belt, ties, adjustability, belts and drawstrings, slipping straps], examples: [straps are too long, adjustable straps, flimsy belt, tie comes undone]}
quality_group: {names: [quality, construction and durability, build quality, workmanship, quality problems, quality and care]}
construction: {group: quality_group, names: [workmanship, construction, quality, stitching and seams, defects, craftsmanship, quality control, poorly made], examples: [well made, arrived with a hole, crooked seams, cheaply made]}
durability: {group: quality_group, names: [durability, wear and tear, longevity, pilling and snags, how it holds up, falls apart, shedding], examples: [pilled after one wear, falling apart, will last for years, snags on everything]}
care: {group: quality_group, names: [washing and care, laundry, care instructions, shrinkage, wrinkling, easy care, color bleeding, dry cleaning], examples: [shrank in the wash, dry clean only, washes well, wrinkles easily]}
wear_group: {names: [wearability, comfort and use, everyday wear, practicality, wearing experience, comfort and versatility]}
comfort: {group: wear_group, names: [comfort, wearing comfort, comfortable to wear, coziness, ease of movement, discomfort, all-day comfort], examples: [so comfy, could not raise my arms, cozy, uncomfortable]}
versatility: {group: wear_group, names: [versatility, occasions, styling options, dress up or down, outfit pairing, seasons and occasions, limited use], examples: [dress it up or down, goes with everything, perfect for work, great for summer]}
practical: {group: wear_group, names: [ease of wear, practicality, staying in place, putting on and taking off, fuss, rides up, bra friendliness], examples: [keeps riding up, hard to get on, stays in place, can wear a normal bra]}
compliments: {group: wear_group, names: [compliments, reactions from others, attention, praise received, what people say, social feedback, getting noticed], examples: [got so many compliments, everyone asked about it, my husband hated it, turns heads]}
price_group: {names: [price, price and value, cost, value for money, pricing and discounts, affordability]}
value: {group: price_group, names: [value for money, price, cost, worth the price, overpriced, affordability, price point], examples: [not worth the price, too expensive, worth every penny, good value]}
sale: {group: price_group, names: [sales and discounts, sale price, markdowns, promotions, deals, coupons, bargains], examples: [a steal on sale, great sale price, wait for the sale, used a coupon]}
shop_group: {names: [shopping experience, ordering, buying online, retailer service, listing and service, purchase process]}
listing: {group: shop_group, names: [accuracy of photos, as pictured, product description, listing accuracy, online versus in person, misleading pictures, matches the website], examples: [nothing like the picture, exactly as shown, better in person, description is wrong]}
stock: {group: shop_group, names: [availability, stock, sold out, inventory, restocking, back orders, options in stock], examples: [please restock, sold out in my size, on back order, wish there were more colors]}
service: {group: shop_group, names: [service and delivery, customer service, shipping, order handling, store staff, packaging and delivery, wrong item sent], examples: [arrived quickly, helpful sales associate, sent the wrong item, easy exchange]}
