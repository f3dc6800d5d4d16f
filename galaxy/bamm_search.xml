<tool id="cdsift_bamm_search" name="cdsift search for a scheme" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>that best turns your sequences into bits</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="edam" operation="operation_2990"/>
    <expand macro="requirements"/>
    <command detect_errors="exit_code"><![CDATA[
        cdsift bamm-search '$labelled'
        -o '$scheme'
        --level $level
        --order $advanced.order
        --method '$advanced.method'
        --restarts $advanced.restarts
        --time-budget $advanced.time_budget
        @CLASS_PAIR@
        #if $advanced.name
            --name '$advanced.name'
        #end if
        --seed $advanced.seed
        @THREADS@
    ]]></command>
    <inputs>
        <expand macro="labelled"/>
        <param argument="--level" type="integer" value="4" min="1" max="4" label="Bases that become one bit"/>
        <section name="advanced" title="Advanced options">
            <param argument="--order" type="integer" value="10" min="0" max="13" label="Order of the chains"/>
            <param argument="--method" type="select" label="Method">
                <option value="auto" selected="true">As the level suggests</option>
                <option value="exhaustive">Try every scheme (levels 1 and 2)</option>
                <option value="swarm">Particle swarm</option>
                <option value="climb">Hill climbing</option>
            </param>
            <param argument="--restarts" type="integer" value="16" min="1" max="100000" label="Independent swarms or climbs"/>
            <param argument="--time-budget" type="float" value="600" min="0" label="Time limit (seconds)" help="The best scheme so far is kept."/>
            <expand macro="class_pair"/>
            <param argument="--name" type="text" optional="true" label="Scheme name">
                <validator type="regex" message="Use up to 60 letters, digits, dots, dashes and underscores">^[A-Za-z0-9_.-]{0,60}\Z</validator>
            </param>
            <expand macro="seed"/>
        </section>
    </inputs>
    <outputs>
        <data name="scheme" format="yaml" label="${tool.name} on ${on_string}: scheme"/>
    </outputs>
    <tests>
        <test expect_num_outputs="1">
            <param name="labelled" value="fragments.fa" ftype="fasta"/>
            <param name="level" value="2"/>
            <section name="advanced">
                <param name="order" value="3"/>
            </section>
            <output name="scheme" file="scheme.yaml"/>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Finds which words should become 1, and which 0, so that Markov chains on the bits best tell your two classes apart.
A third of the genes judge each scheme, and the rest train its chains.

**Example**

The result is a short readable file, for *cdsift train Markov chains*::

  level: 2
  ones: [AA, CG, GA, TG]
    ]]></help>
    <citations>
        <expand macro="bamm_citation"/>
    </citations>
</tool>
