<?xml version="1.0" encoding="UTF-8"?>
<!-- Turns the orders that main.go writes into a statement for each customer. -->
<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform">
  <xsl:output method="html"/>
  <xsl:key name="by-customer" match="order" use="@customer"/>

  <xsl:template match="/orders">
    <html>
      <body>
        <xsl:for-each select="order[generate-id() = generate-id(key('by-customer', @customer)[1])]">
          <xsl:sort select="@customer"/>
          <h2><xsl:value-of select="@customer"/></h2>
          <xsl:apply-templates select="key('by-customer', @customer)">
            <xsl:sort select="@date"/>
          </xsl:apply-templates>
        </xsl:for-each>
      </body>
    </html>
  </xsl:template>

  <xsl:template match="order">
    <table id="order-{@id}">
      <caption><xsl:value-of select="concat(@date, ': ', sum(item/@quantity), ' parts')"/></caption>
      <xsl:for-each select="item">
        <xsl:sort select="@quantity * @cents" data-type="number" order="descending"/>
        <tr>
          <td><xsl:value-of select="translate(substring-before(., ','), 'aeprst', 'AEPRST')"/></td>
          <td><xsl:value-of select="format-number(@quantity * @cents div 100, '#,##0.00')"/></td>
        </tr>
      </xsl:for-each>
    </table>
  </xsl:template>
</xsl:stylesheet>
